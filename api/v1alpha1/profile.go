package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PodProfile sets resources, placement and security contexts on the pods of its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=pp,categories=podtailor
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="In force",type=string,JSONPath=`.status.conditions[?(@.type=="InForce")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="InForce")].reason`
// +kubebuilder:printcolumn:name="Priority",type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="InForce")].message`
type PodProfile struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec PodProfileSpec `json:"spec"`
	// +optional
	Status ProfileStatus `json:"status,omitzero"`
}

// ClusterPodProfile is a PodProfile for any namespace, which also sets mirrors, labels and pull secrets.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=cpp,categories=podtailor
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="In force",type=string,JSONPath=`.status.conditions[?(@.type=="InForce")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="InForce")].reason`
// +kubebuilder:printcolumn:name="Priority",type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="InForce")].message`
type ClusterPodProfile struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec ClusterPodProfileSpec `json:"spec"`
	// +optional
	Status ProfileStatus `json:"status,omitzero"`
}

// PodProfileList is a list of PodProfiles.
//
// +kubebuilder:object:root=true
type PodProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []PodProfile `json:"items"`
}

// ClusterPodProfileList is a list of ClusterPodProfiles.
//
// +kubebuilder:object:root=true
type ClusterPodProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []ClusterPodProfile `json:"items"`
}

// PodProfileSpec says which pods to change, and how.
type PodProfileSpec struct {
	// Priority decides between profiles of one kind: the higher wins, then the later name.
	Priority int32 `json:"priority,omitempty"`
	// PodSelector selects pods by label. Absent, it selects all.
	PodSelector *LabelSelector `json:"podSelector,omitempty"`
	// OwnerKinds selects pods by the kind of their controller. Pod stands for none.
	// +kubebuilder:validation:MaxItems=50
	OwnerKinds []OwnerKind `json:"ownerKinds,omitempty"`
	// Containers set resources and security contexts. An exact name beats a glob, then the later entry wins.
	// +kubebuilder:validation:MaxItems=15
	Containers []ContainerRule `json:"containers,omitempty"`
	// SecurityContext tightens the pod's own.
	SecurityContext *PodSecurityContext `json:"securityContext,omitempty"`
	// Tolerations are added when missing.
	// +kubebuilder:validation:MaxItems=50
	Tolerations []Toleration `json:"tolerations,omitempty"`
	// NodeSelector adds the keys that the pod lacks.
	NodeSelector Labels `json:"nodeSelector,omitempty"`
	// Affinity narrows what the pod has, and never widens it.
	Affinity *Affinity `json:"affinity,omitempty"`
	// TopologySpreadConstraints are added unless the pod has their topologyKey and whenUnsatisfiable.
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=topologyKey
	// +listMapKey=whenUnsatisfiable
	TopologySpreadConstraints []TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// ClusterPodProfileSpec says which pods to change, in which namespaces, and how.
type ClusterPodProfileSpec struct {
	// NamespaceSelector selects namespaces by label. Absent, it selects all.
	NamespaceSelector *LabelSelector `json:"namespaceSelector,omitempty"`

	PodProfileSpec `json:",inline"`

	// Mirrors move images to other registries. A named registry beats *.
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=from
	Mirrors []Mirror `json:"mirrors,omitempty"`
	// ImagePullSecrets are added when missing.
	// +kubebuilder:validation:MaxItems=50
	ImagePullSecrets []PullSecret `json:"imagePullSecrets,omitempty"`
	// Labels adds the keys that the pod lacks.
	Labels Labels `json:"labels,omitempty"`
	// Annotations adds the keys that the pod lacks.
	// +kubebuilder:validation:MaxProperties=50
	Annotations map[string]string `json:"annotations,omitempty"`
}

// OwnerKind is the kind of a pod's controller, such as Deployment or Job.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[A-Z][A-Za-z0-9]*$`
// +kubebuilder:validation:XValidation:rule="self != 'CronJob'",message="a pod names only its Job, so select Job and a label"
type OwnerKind string

// ProfileStatus says whether a profile is in force.
type ProfileStatus struct {
	// Conditions holds InForce.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ConditionInForce is true while the webhook applies a profile to new pods.
const ConditionInForce = "InForce"

// The reasons of ConditionInForce. All but the first say why it is false.
const (
	ReasonActive               = "Active"
	ReasonInvalid              = "Invalid"
	ReasonNamespaceExcluded    = "NamespaceExcluded"
	ReasonNoNamespaceSelected  = "NoNamespaceSelected"
	ReasonWebhookNotConfigured = "WebhookNotConfigured"
)

package v1alpha1

// Toleration is as in a Pod.
//
// +kubebuilder:validation:XValidation:rule="has(self.key) && size(self.key) > 0 || has(self.operator) && self.operator == 'Exists'",message="must be Exists when there is no key",fieldPath=".operator"
// +kubebuilder:validation:XValidation:rule="!has(self.operator) || self.operator != 'Exists' || !has(self.value) || size(self.value) == 0",message="must be empty when the operator is Exists",fieldPath=".value"
// +kubebuilder:validation:XValidation:rule="!has(self.tolerationSeconds) || has(self.effect) && self.effect == 'NoExecute'",message="must be NoExecute when tolerationSeconds is set",fieldPath=".effect"
type Toleration struct {
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:Pattern=`^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$`
	Key string `json:"key,omitempty"`
	// +kubebuilder:validation:Enum="";Equal;Exists
	Operator string     `json:"operator,omitempty"`
	Value    LabelValue `json:"value,omitempty"`
	// +kubebuilder:validation:Enum="";NoSchedule;PreferNoSchedule;NoExecute
	Effect            string `json:"effect,omitempty"`
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
}

// Affinity is as in a Pod.
type Affinity struct {
	NodeAffinity    *NodeAffinity `json:"nodeAffinity,omitempty"`
	PodAffinity     *PodAffinity  `json:"podAffinity,omitempty"`
	PodAntiAffinity *PodAffinity  `json:"podAntiAffinity,omitempty"`
}

// NodeAffinity is as in a Pod.
type NodeAffinity struct {
	Required *NodeSelector `json:"requiredDuringSchedulingIgnoredDuringExecution,omitempty"`
	// +kubebuilder:validation:MaxItems=50
	Preferred []PreferredNodeTerm `json:"preferredDuringSchedulingIgnoredDuringExecution,omitempty"`
}

// NodeSelector selects the nodes that match any of its terms.
type NodeSelector struct {
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	NodeSelectorTerms []NodeSelectorTerm `json:"nodeSelectorTerms"`
}

// NodeSelectorTerm selects the nodes that meet all of its requirements.
//
// +kubebuilder:validation:XValidation:rule="has(self.matchExpressions) && size(self.matchExpressions) > 0 || has(self.matchFields) && size(self.matchFields) > 0",message="a term without requirements matches no node"
type NodeSelectorTerm struct {
	// +kubebuilder:validation:MaxItems=50
	MatchExpressions []Requirement `json:"matchExpressions,omitempty"`
	// +kubebuilder:validation:MaxItems=50
	MatchFields []NodeNameRequirement `json:"matchFields,omitempty"`
}

// NodeNameRequirement asks for one node, or any other.
type NodeNameRequirement struct {
	// +kubebuilder:validation:Enum=metadata.name
	Key string `json:"key"`
	// +kubebuilder:validation:Enum=In;NotIn
	Operator string `json:"operator"`
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Values []string `json:"values"`
}

// PreferredNodeTerm is a term with a weight.
type PreferredNodeTerm struct {
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Weight     int32            `json:"weight"`
	Preference NodeSelectorTerm `json:"preference"`
}

// PodAffinity is as in a Pod.
type PodAffinity struct {
	// +kubebuilder:validation:MaxItems=50
	Required []PodAffinityTerm `json:"requiredDuringSchedulingIgnoredDuringExecution,omitempty"`
	// +kubebuilder:validation:MaxItems=50
	Preferred []PreferredPodTerm `json:"preferredDuringSchedulingIgnoredDuringExecution,omitempty"`
}

// PreferredPodTerm is a term with a weight.
type PreferredPodTerm struct {
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Weight          int32           `json:"weight"`
	PodAffinityTerm PodAffinityTerm `json:"podAffinityTerm"`
}

// Peers are the pods that a pod is placed with, or apart from.
//
// +kubebuilder:validation:XValidation:rule="!has(self.matchLabelKeys) || self.matchLabelKeys.all(k, has(self.labelSelector) && !(has(self.labelSelector.matchLabels) && k in self.labelSelector.matchLabels) && !(has(self.labelSelector.matchExpressions) && self.labelSelector.matchExpressions.exists(e, e.key == k)))",message="needs a labelSelector that does not use the same keys",fieldPath=".matchLabelKeys"
type Peers struct {
	TopologyKey   LabelKey       `json:"topologyKey"`
	LabelSelector *LabelSelector `json:"labelSelector,omitempty"`
	// +kubebuilder:validation:MaxItems=10
	// +listType=set
	MatchLabelKeys []LabelKey `json:"matchLabelKeys,omitempty"`
}

// PodAffinityTerm is as in a Pod.
//
// +kubebuilder:validation:XValidation:rule="!has(self.mismatchLabelKeys) || self.mismatchLabelKeys.all(k, has(self.labelSelector) && !(has(self.matchLabelKeys) && k in self.matchLabelKeys))",message="needs a labelSelector, and no key of matchLabelKeys",fieldPath=".mismatchLabelKeys"
type PodAffinityTerm struct {
	Peers `json:",inline"`

	// +kubebuilder:validation:MaxItems=50
	MismatchLabelKeys []LabelKey `json:"mismatchLabelKeys,omitempty"`
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespaces        []string       `json:"namespaces,omitempty"`
	NamespaceSelector *LabelSelector `json:"namespaceSelector,omitempty"`
}

// TopologySpreadConstraint is as in a Pod.
//
// +kubebuilder:validation:XValidation:rule="!has(self.minDomains) || self.whenUnsatisfiable == 'DoNotSchedule'",message="needs whenUnsatisfiable to be DoNotSchedule",fieldPath=".minDomains"
type TopologySpreadConstraint struct {
	Peers `json:",inline"`

	// +kubebuilder:validation:Minimum=1
	MaxSkew int32 `json:"maxSkew"`
	// +kubebuilder:validation:Enum=DoNotSchedule;ScheduleAnyway
	WhenUnsatisfiable string `json:"whenUnsatisfiable"`
	// +kubebuilder:validation:Minimum=1
	MinDomains *int32 `json:"minDomains,omitempty"`
	// +kubebuilder:validation:Enum=Honor;Ignore
	NodeAffinityPolicy *string `json:"nodeAffinityPolicy,omitempty"`
	// +kubebuilder:validation:Enum=Honor;Ignore
	NodeTaintsPolicy *string `json:"nodeTaintsPolicy,omitempty"`
}

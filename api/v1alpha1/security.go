package v1alpha1

// PodSecurityContext holds the fields that a pod and a container share. Each can
// only tighten what the pod has.
type PodSecurityContext struct {
	// RunAsNonRoot is set unless the user is 0.
	// +kubebuilder:validation:Enum=true
	RunAsNonRoot *bool `json:"runAsNonRoot,omitempty"`
	// RunAsUser is set where neither the pod nor the container names a user.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	RunAsUser *int64 `json:"runAsUser,omitempty"`
	// RunAsGroup is set where neither the pod nor the container names a group.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	RunAsGroup *int64 `json:"runAsGroup,omitempty"`
	// SeccompProfile replaces none or Unconfined, and never a Localhost profile.
	SeccompProfile *SeccompProfile `json:"seccompProfile,omitempty"`
}

// SecurityContext tightens a container's own. A privileged container is left as it is.
type SecurityContext struct {
	PodSecurityContext `json:",inline"`

	// +kubebuilder:validation:Enum=false
	AllowPrivilegeEscalation *bool `json:"allowPrivilegeEscalation,omitempty"`
	// +kubebuilder:validation:Enum=true
	ReadOnlyRootFilesystem *bool         `json:"readOnlyRootFilesystem,omitempty"`
	Capabilities           *Capabilities `json:"capabilities,omitempty"`
}

// SeccompProfile names the container runtime's own profile.
type SeccompProfile struct {
	// +kubebuilder:validation:Enum=RuntimeDefault
	Type string `json:"type"`
}

// Capabilities can be dropped, and never added.
type Capabilities struct {
	// Drop is added to those that the container drops.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:Pattern=`^[A-Z_]{1,63}$`
	Drop []string `json:"drop,omitempty"`
}

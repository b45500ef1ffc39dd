package v1alpha1

// Mirror takes the images of one registry from another.
type Mirror struct {
	// From is a registry's host: docker.io for bare names, or * for any.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^(\*|localhost(:[0-9]+)?|[a-z0-9-]+((\.[a-z0-9-]+)+(:[0-9]+)?|:[0-9]+))$`
	From string `json:"from"`
	// To replaces the host, and may have a path.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^(localhost(:[0-9]+)?|[a-z0-9-]+((\.[a-z0-9-]+)+(:[0-9]+)?|:[0-9]+))(/[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*)*$`
	To string `json:"to"`
}

// PullSecret names a Secret in the pod's namespace.
type PullSecret struct {
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Name string `json:"name"`
}

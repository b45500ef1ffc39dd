package result

// Use is what a container was measured to use.
type Use struct {
	// CPU is a high percentile and Memory the peak, or an autoscaler's targets.
	// Either is absent if it was not measured.
	CPU    string `json:"cpu,omitempty"`
	Memory string `json:"memory,omitempty"`
	// Source names the measurement and its period.
	Source string `json:"source"`
	// Guess marks too little history.
	Guess bool `json:"guess,omitempty"`
}

// Total is how fixes change one key, summed over the fewest replicas of a namespace.
type Total struct {
	Cluster   string `json:"cluster,omitempty"`
	Namespace string `json:"namespace"`
	FieldChange
}

package result

// From is the kind of place that a value comes from.
type From string

// The kinds of place.
const (
	// FromFile is a manifest, a patch or chart values of the user's.
	FromFile From = "file"
	// FromFlag is an assignment such as --set, or an Argo CD parameter.
	FromFlag         From = "flag"
	FromChartDefault From = "chart-default"
	// FromTemplate is a value that a chart's template spells out or computes.
	FromTemplate From = "template"
	// FromProducer is an operator's or an injector's own default.
	FromProducer From = "producer"
	// FromAdmission is a LimitRange, a profile, a policy or the post-renderer.
	FromAdmission From = "admission"
	// FromServer is what Kubernetes fills in by itself.
	FromServer From = "server"
)

// Source says where a value of an admitted pod comes from.
type Source struct {
	// Field is a key of a container's resources, such as limits.cpu. It is
	// absent in a placement.
	Field string `json:"field,omitempty"`
	From  From   `json:"from"`
	// By names the flag, the producer or the rule.
	By string `json:"by,omitempty"`
	// Path is the chart value, or the field in the file.
	Path   string `json:"path,omitempty"`
	Origin Origin `json:"origin,omitzero"`
}

// Placement is a pod's tolerations, nodeSelector or affinity after admission.
type Placement struct {
	Field string `json:"field"`
	// Value is absent when the pod has none.
	Value any `json:"value,omitempty"`
	// Sources are in the order in which they act.
	Sources []Source `json:"sources,omitempty"`
	Setting *Setting `json:"setting,omitempty"`
}

// FieldSetting says where a user changes one field of a container, or of the pod.
type FieldSetting struct {
	Container string `json:"container,omitempty"`
	// Field is its name alone, such as image or securityContext.
	Field string `json:"field"`
	// Image is the container's, for the field image.
	Image   string  `json:"image,omitempty"`
	Setting Setting `json:"setting"`
}

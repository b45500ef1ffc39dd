package v1alpha1

// LabelKey is the key of a label or taint.
//
// +kubebuilder:validation:MaxLength=317
// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`
type LabelKey string

// LabelValue is the value of a label or taint.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`
type LabelValue string

// Labels must all be present.
//
// +kubebuilder:validation:MaxProperties=50
// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="each key must be a valid label key"
type Labels map[string]LabelValue

// LabelSelector selects by label, as elsewhere in Kubernetes.
type LabelSelector struct {
	MatchLabels Labels `json:"matchLabels,omitempty"`
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:XValidation:rule="!(self.operator in ['Gt', 'Lt'])",message="Gt and Lt are only for nodes",fieldPath=".operator"
	MatchExpressions []Requirement `json:"matchExpressions,omitempty"`
}

// Requirement compares one label with values.
//
// +kubebuilder:validation:XValidation:rule="(has(self.values) && size(self.values) > 0) != (self.operator in ['Exists', 'DoesNotExist'])",message="Exists and DoesNotExist take no values, and other operators need them",fieldPath=".values"
// +kubebuilder:validation:XValidation:rule="!(self.operator in ['Gt', 'Lt']) || has(self.values) && size(self.values) == 1 && self.values[0].matches('^[0-9]{1,18}$')",message="Gt and Lt take one whole number",fieldPath=".values"
type Requirement struct {
	Key LabelKey `json:"key"`
	// +kubebuilder:validation:Enum=In;NotIn;Exists;DoesNotExist;Gt;Lt
	Operator string       `json:"operator"`
	Values   []LabelValue `json:"values,omitempty"`
}

package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
)

// selection gives the expression for whether a profile selects a pod, and a
// looser one for a match condition, which sees no variables and no Namespace.
func selection(namespace string, spec *v1alpha1.ClusterPodProfileSpec) (loose, exact string) {
	var early, late []string
	if namespace != "" {
		early = append(early, "request.namespace == "+literal(namespace))
	}
	for _, r := range requirements(spec.NamespaceSelector) {
		if r.Key == corev1.LabelMetadataName {
			early = append(early, meets("optional.of(request.namespace)", r))
		} else {
			late = append(late, meets(label("namespaceObject", r), r))
		}
	}
	for _, r := range requirements(spec.PodSelector) {
		early = append(early, meets(label("object", r), r))
	}
	if len(spec.OwnerKinds) > 0 {
		late = append(late, fmt.Sprintf("variables.ownerKinds.exists(kind, kind in %s)", literal(texts(spec.OwnerKinds))))
	}
	return cmp.Or(join(early, " && "), "true"), cmp.Or(join(slices.Concat(early, late), " && "), "true")
}

func requirements(selector *v1alpha1.LabelSelector) []v1alpha1.Requirement {
	if selector == nil {
		return nil
	}
	var all []v1alpha1.Requirement
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		all = append(all, v1alpha1.Requirement{Key: v1alpha1.LabelKey(key), Operator: "In", Values: []v1alpha1.LabelValue{selector.MatchLabels[key]}})
	}
	return append(all, selector.MatchExpressions...)
}

func label(object string, r v1alpha1.Requirement) string {
	return fmt.Sprintf("%s.metadata.?labels[?%s]", object, literal(string(r.Key)))
}

// meets is the expression for whether an optional value meets a requirement.
func meets(value string, r v1alpha1.Requirement) string {
	test := value + ".hasValue()"
	if len(r.Values) > 0 {
		// No label can have the value "/".
		test = fmt.Sprintf(`(%s.orValue("/") in %s)`, value, literal(texts(r.Values)))
	}
	if r.Operator == "NotIn" || r.Operator == "DoesNotExist" {
		return "!" + test
	}
	return test
}

func texts[T ~string](values []T) []string {
	out := make([]string, len(values))
	for i, value := range values {
		out[i] = string(value)
	}
	return out
}

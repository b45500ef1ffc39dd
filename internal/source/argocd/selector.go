package argocd

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// selected filters a generator's results. Kubernetes' own selectors will not do,
// since these may compare with any text, such as a URL or a path.
func selected(all []params, selector *metav1.LabelSelector) ([]params, error) {
	requirements := slices.Clone(selector.MatchExpressions)
	for key, value := range selector.MatchLabels {
		requirements = append(requirements, metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{value}})
	}
	var kept []params
	for _, p := range all {
		flat, matches := flatten(p), true
		for _, r := range requirements {
			value, has := flat[r.Key]
			switch r.Operator {
			case metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn:
				matches = matches && (has && slices.Contains(r.Values, value)) == (r.Operator == metav1.LabelSelectorOpIn)
			case metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist:
				matches = matches && has == (r.Operator == metav1.LabelSelectorOpExists)
			default:
				return nil, fmt.Errorf("%q is not a valid label selector operator", r.Operator)
			}
		}
		if matches {
			kept = append(kept, p)
		}
	}
	return kept, nil
}

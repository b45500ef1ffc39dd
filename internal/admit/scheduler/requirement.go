package scheduler

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
)

// Karpenter adds two operators to those of Kubernetes.
const (
	opGte corev1.NodeSelectorOperator = "Gte"
	opLte corev1.NodeSelectorOperator = "Lte"
)

func byKey(requirements []corev1.NodeSelectorRequirement) map[string][]corev1.NodeSelectorRequirement {
	groups := map[string][]corev1.NodeSelectorRequirement{}
	for _, r := range requirements {
		groups[normalized(r.Key)] = append(groups[normalized(r.Key)], r)
	}
	return groups
}

// bound is the number that a requirement compares with.
func bound(r corev1.NodeSelectorRequirement) (int64, bool) {
	if len(r.Values) != 1 {
		return 0, false
	}
	n, err := strconv.ParseInt(r.Values[0], 10, 64)
	return n, err == nil
}

func wellFormed(r corev1.NodeSelectorRequirement) bool {
	switch r.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
		return true
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt, opGte, opLte:
		_, ok := bound(r)
		return ok
	}
	return false
}

func metByAbsence(requirements []corev1.NodeSelectorRequirement) bool {
	return !slices.ContainsFunc(requirements, func(r corev1.NodeSelectorRequirement) bool {
		return r.Operator != corev1.NodeSelectorOpNotIn && r.Operator != corev1.NodeSelectorOpDoesNotExist
	})
}

// metBySomeValue reports whether one value of a label meets all requirements.
// If any does, then so does one that they name, a neighbour of a number that
// they name, or one that is none of these.
func metBySomeValue(requirements []corev1.NodeSelectorRequirement) bool {
	values := []string{"(any other)"}
	for _, r := range requirements {
		for _, value := range r.Values {
			values = append(values, value)
			if n, err := strconv.ParseInt(value, 10, 64); err == nil {
				values = append(values, strconv.FormatInt(n-1, 10), strconv.FormatInt(n+1, 10))
			}
		}
	}
	return slices.ContainsFunc(values, func(value string) bool {
		return !slices.ContainsFunc(requirements, func(r corev1.NodeSelectorRequirement) bool { return !meets(value, r) })
	})
}

func meets(value string, r corev1.NodeSelectorRequirement) bool {
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		return slices.Contains(r.Values, value)
	case corev1.NodeSelectorOpNotIn:
		return !slices.Contains(r.Values, value)
	case corev1.NodeSelectorOpExists:
		return true
	}
	n, err := strconv.ParseInt(value, 10, 64)
	limit, ok := bound(r)
	return err == nil && ok && (r.Operator == corev1.NodeSelectorOpGt && n > limit || r.Operator == opGte && n >= limit ||
		r.Operator == corev1.NodeSelectorOpLt && n < limit || r.Operator == opLte && n <= limit)
}

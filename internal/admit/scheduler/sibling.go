package scheduler

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/admit"
)

// repelsReplicas reports whether an anti-affinity term is sure to select the
// pod's other replicas.
func repelsReplicas(req *admit.Request, term corev1.PodAffinityTerm) bool {
	here := len(term.Namespaces) == 0
	if term.NamespaceSelector != nil {
		here = req.Namespace.Matches(term.NamespaceSelector) == admit.Yes
	}
	return (here || slices.Contains(term.Namespaces, req.Namespace.Name)) && selectsReplicas(req, term.LabelSelector, term.MatchLabelKeys)
}

// selectsReplicas reports whether a selector, narrowed to the pod's own values
// of some keys, is sure to select the pod's other replicas.
func selectsReplicas(req *admit.Request, selector *metav1.LabelSelector, sameKeys []string) bool {
	sibling := labels.Merge(req.Pod.Labels, nil)
	for _, key := range []string{appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel} {
		if sibling.Has(key) {
			sibling[key] = "(another)"
		}
	}
	// An operator may tell its pods apart by any label, such as a shard's.
	differs := func(key string) bool { return req.Spawned || sibling[key] != req.Pod.Labels[key] }
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(sibling) && !slices.ContainsFunc(sameKeys, differs)
}

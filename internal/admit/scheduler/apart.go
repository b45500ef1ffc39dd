package scheduler

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	schedutil "k8s.io/kubernetes/pkg/scheduler/util"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/request"
)

// apart finds the tightest of the rules that keep replicas from each other.
func (c *replicas) apart(req *admit.Request, nodes *index) (most int64, why string) {
	most = unbounded
	tighten := func(n int64, format string, args ...any) {
		if n < most {
			most, why = n, fmt.Sprintf(format, args...)
		}
	}
	if ports := schedutil.GetHostPorts(c.Pod); len(ports) > 0 {
		_, n := c.domains(metav1.ObjectNameField, c.want)
		tighten(n, "host port %d allows one on each node", ports[0].HostPort)
	}
	if c.Spec.NodeName != "" { // the kubelet checks no more
		return most, why
	}
	for _, term := range c.antiAffinity() {
		if repelsReplicas(req, term) {
			_, n := c.domains(term.TopologyKey, c.want)
			tighten(n, "the required pod anti-affinity allows one for each %s", term.TopologyKey)
		}
	}
	for _, spread := range c.Spec.TopologySpreadConstraints {
		skew := int64(spread.MaxSkew)
		if spread.WhenUnsatisfiable != corev1.DoNotSchedule || skew < 1 || !selectsReplicas(req, spread.LabelSelector, spread.MatchLabelKeys) {
			continue
		}
		if open, n := c.domains(spread.TopologyKey, (c.want+skew-1)/skew); n*skew < c.want {
			if cause := c.heldAtZero(spread, open, n, nodes); cause != "" {
				tighten(n*skew, "the topology spread constraint allows %d for each %s, since %s", skew, spread.TopologyKey, cause)
			}
		}
	}
	return most, why
}

// domains counts the values that a label has where the pod fits, until there are
// enough. It also returns those that have a name yet.
func (c *replicas) domains(key string, enough int64) (named sets.Set[string], n int64) {
	named = sets.New[string]()
	var unnamed int64
	for p := range c.targets {
		values, more := p.domains(c.candidate, key)
		if more == 0 && named.HasAll(values...) || !p.try(c.candidate).fits() {
			continue
		}
		unnamed += more
		if n = int64(named.Insert(values...).Len()) + unnamed; n >= enough {
			break
		}
	}
	return named, n
}

// heldAtZero says why the least count of a spread constraint never rises, if so.
// The pod fits in n domains, those in open among them.
func (c *replicas) heldAtZero(spread corev1.TopologySpreadConstraint, open sets.Set[string], n int64, nodes *index) string {
	is := func(policy *corev1.NodeInclusionPolicy, value corev1.NodeInclusionPolicy) bool {
		return policy != nil && *policy == value
	}
	counts := func(node *node) bool {
		if n > int64(open.Len()) && node.pool != "" { // it may be one of the unnamed domains
			return false
		}
		return !slices.ContainsFunc(c.spreadKeys(), func(key string) bool { return !node.hasLabel(key) }) &&
			(is(spread.NodeAffinityPolicy, corev1.NodeInclusionPolicyIgnore) || node.selectedBy(c.candidate)) &&
			(!is(spread.NodeTaintsPolicy, corev1.NodeInclusionPolicyHonor) || len(c.untolerated(node.Spec.Taints)) == 0)
	}
	for _, domain := range nodes.byValue(spread.TopologyKey) {
		if value := domain[0].Labels[spread.TopologyKey]; !open.Has(value) && slices.ContainsFunc(domain, counts) {
			return fmt.Sprintf("it counts %s, where the pod cannot run", value)
		}
	}
	if spread.MinDomains != nil && n < int64(*spread.MinDomains) {
		return fmt.Sprintf("there are fewer than its minDomains, %d", *spread.MinDomains)
	}
	return ""
}

// repelsReplicas reports whether an anti-affinity term is sure to select the
// pod's other replicas.
func repelsReplicas(req *admit.Request, term corev1.PodAffinityTerm) bool {
	here := len(term.Namespaces) == 0
	if term.NamespaceSelector != nil {
		here = req.Namespace.Matches(term.NamespaceSelector) == request.Yes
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

package scheduler

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/noderesources"
)

// candidate is a pod, with what every attempt to place it needs.
type candidate struct {
	*corev1.Pod
	daemon   bool
	required nodeaffinity.RequiredNodeAffinity
	// selector is the nodeSelector, in the order of its keys.
	selector []corev1.NodeSelectorRequirement
	// terms are the alternatives of the required node affinity, and affinity
	// is the reason to give when none is met.
	terms    []corev1.NodeSelectorTerm
	affinity string
	topology []topologyKey
	requests corev1.ResourceList
	// summed asks for requests in one container, so that no node sums them again.
	summed  corev1.Pod
	lacking map[*framework.NodeInfo][]noderesources.InsufficientResource
}

// The reasons for a target that the pod does not select start with these.
const (
	unmetSelector = "didn't match the nodeSelector "
	unmetAffinity = "didn't match the node affinity "
)

// topologyKey is a label that a node must have, and what asks for it.
type topologyKey struct{ key, neededBy string }

func (t topologyKey) lacking() string {
	return fmt.Sprintf("lacked the label %s, which the pod's %s needs", t.key, t.neededBy)
}

func newCandidate(pod *corev1.Pod) *candidate {
	c := &candidate{
		Pod:      pod,
		lacking:  map[*framework.NodeInfo][]noderesources.InsufficientResource{},
		required: nodeaffinity.GetRequiredNodeAffinity(pod),
		// PodRequests adds the overhead into a pod-level quantity such as 0.5Gi in place.
		requests: resource.PodRequests(pod.DeepCopy(), resource.PodResourcesOptions{}),
	}
	c.summed.Spec.Containers = []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: c.requests}}}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		c.daemon = owner.Kind == "DaemonSet"
	}
	for _, key := range slices.Sorted(maps.Keys(pod.Spec.NodeSelector)) {
		c.selector = append(c.selector, equals(key, pod.Spec.NodeSelector[key]))
	}
	if a := pod.Spec.Affinity; a != nil && a.NodeAffinity != nil && a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		c.terms = a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
		c.affinity = unmetAffinity + describeTerms(c.terms)
	}
	if pod.Spec.NodeName != "" {
		return c
	}
	for _, key := range c.spreadKeys() {
		c.topology = append(c.topology, topologyKey{key, "topology spread constraint"})
	}
	for _, term := range c.podAffinity() {
		c.topology = append(c.topology, topologyKey{term.TopologyKey, "pod affinity"})
	}
	return c
}

func equals(key, value string) corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}
}

// spreadKeys lists the topology keys of the required spread constraints.
func (c *candidate) spreadKeys() []string {
	var keys []string
	for _, spread := range c.Spec.TopologySpreadConstraints {
		if spread.WhenUnsatisfiable == corev1.DoNotSchedule {
			keys = append(keys, spread.TopologyKey)
		}
	}
	return keys
}

func (c *candidate) antiAffinity() []corev1.PodAffinityTerm {
	if c.Spec.Affinity == nil || c.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	return c.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

func (c *candidate) podAffinity() []corev1.PodAffinityTerm {
	if c.Spec.Affinity == nil || c.Spec.Affinity.PodAffinity == nil {
		return nil
	}
	return c.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// requirements lists all that the pod says about a node's labels.
func (c *candidate) requirements() []corev1.NodeSelectorRequirement {
	all := slices.Clone(c.selector)
	for _, term := range c.terms {
		all = append(all, term.MatchExpressions...)
	}
	return all
}

// selects reports whether the pod asks for particular nodes. An operating
// system or architecture, which many charts set by default, does not count, and
// nor does a label that the pod only avoids.
func (c *candidate) selects() bool {
	return slices.ContainsFunc(c.requirements(), func(r corev1.NodeSelectorRequirement) bool {
		key := normalized(r.Key)
		return key != corev1.LabelOSStable && key != corev1.LabelArchStable &&
			r.Operator != corev1.NodeSelectorOpNotIn && r.Operator != corev1.NodeSelectorOpDoesNotExist
	})
}

// unselected gives the reason why a place is not selected, given the entries
// of the nodeSelector that it meets.
func (c *candidate) unselected(meets func(corev1.NodeSelectorRequirement) bool) string {
	var unmet []string
	for _, r := range c.selector {
		if !meets(r) {
			unmet = append(unmet, r.Key+"="+r.Values[0])
		}
	}
	if len(unmet) == 0 {
		return c.affinity
	}
	return unmetSelector + strings.Join(unmet, ",")
}

// untolerated lists the taints that keep the pod away.
func (c *candidate) untolerated(taints []corev1.Taint) []corev1.Taint {
	var found []corev1.Taint
	for _, taint := range taints {
		// A pod that names its node passes the scheduler by, and NoSchedule with it.
		repels := taint.Effect == corev1.TaintEffectNoExecute ||
			taint.Effect == corev1.TaintEffectNoSchedule && (c.Spec.NodeName == "" || c.daemon)
		// Validation refuses the comparison operators where their gate is off.
		if repels && !corev1helpers.TolerationsTolerateTaint(klog.Logger{}, c.Spec.Tolerations, &taint, true) {
			found = append(found, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
		}
	}
	return found
}

// lacks lists the resources of which an empty node of a shape has too little.
func (c *candidate) lacks(shape *framework.NodeInfo) []noderesources.InsufficientResource {
	short, ok := c.lacking[shape]
	if !ok {
		short = noderesources.Fits(&c.summed, shape, nil, noderesources.ResourceRequestsOptions{})
		c.lacking[shape] = short
	}
	return short
}

// assumptions lists what a place for the pod depends on and the rules cannot tell.
func (c *candidate) assumptions() []string {
	var assumed []string
	if name := c.Spec.SchedulerName; name != "" && name != corev1.DefaultSchedulerName {
		assumed = append(assumed, fmt.Sprintf("scheduler %q is assumed to filter nodes as the default scheduler does", name))
	}
	for _, gate := range c.Spec.SchedulingGates {
		assumed = append(assumed, fmt.Sprintf("scheduling gate %s is assumed to be lifted, with no change to the pod's placement", gate.Name))
	}
	if len(c.podAffinity()) > 0 {
		assumed = append(assumed, "the pods that the required pod affinity asks for are assumed to run on a node that fits")
	}
	return assumed
}

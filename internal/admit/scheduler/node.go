package scheduler

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// node is a Node among the rules.
type node struct {
	*corev1.Node
	// shape is shared by all nodes with the same allocatable resources.
	shape  *framework.NodeInfo
	origin result.Origin
	// pool is the name of the NodePool that launched the node, if one did.
	pool string
	// sketch says that the node never came from a server, so that what it
	// leaves out is not known to be absent.
	sketch bool
	// guessed lists the labels that a sketch was given.
	guessed []string
}

// shapes holds one empty node of each size, since a cluster has few sizes.
type shapes map[string]*framework.NodeInfo

func (s shapes) of(n *corev1.Node) *framework.NodeInfo {
	key := fmt.Sprint(*framework.NewResource(n.Status.Allocatable))
	if s[key] == nil {
		s[key] = framework.NewNodeInfo()
		s[key].SetNode(n)
	}
	return s[key]
}

func newNode(source *manifest.Object, snapshot bool, shapes shapes) (*node, error) {
	status := fieldpath.Keys("status")
	_, stored := status.Key("nodeInfo").Get(source.Object)
	n := &node{Node: &corev1.Node{}, origin: source.Origin, sketch: !stored && !snapshot}
	// The list of images is most of a real Node, and of no use here.
	if err := source.With(status.Key("images"), nil).Decode(n.Node); err != nil {
		return nil, err
	}
	if err := checkTaints(source, fieldpath.Keys("spec", "taints"), n.Spec.Taints); err != nil {
		return nil, err
	}
	if n.Status.Allocatable == nil {
		n.Status.Allocatable = n.Status.Capacity
	}
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	if n.Spec.Unschedulable && !slices.ContainsFunc(n.Spec.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&cordon) }) {
		n.Spec.Taints = append(n.Spec.Taints, cordon)
	}
	if n.sketch {
		n.complete()
	}
	n.pool, n.shape = n.Labels[poolLabel], shapes.of(n.Node)
	return n, nil
}

// checkTaints refuses a taint that would silently keep no pod away.
func checkTaints(source *manifest.Object, at fieldpath.Path, taints []corev1.Taint) error {
	effects := []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}
	for i, taint := range taints {
		if path := at.Index(i).Key("effect"); !slices.Contains(effects, taint.Effect) {
			return source.Errorf(path, "%s is %q, but must be NoSchedule, PreferNoSchedule or NoExecute", path, taint.Effect)
		}
	}
	return nil
}

// complete gives a sketch the labels that every kubelet sets, and takes from
// its capacity what its allocatable resources leave out.
func (n *node) complete() {
	labels := map[string]string{corev1.LabelHostname: n.Name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64"}
	for _, key := range []string{corev1.LabelOSStable, corev1.LabelArchStable} {
		if !n.hasLabel(key) {
			n.guessed = append(n.guessed, key)
		}
	}
	maps.Copy(labels, n.Labels)
	n.Labels = labels
	allocatable := corev1.ResourceList{}
	maps.Copy(allocatable, n.Status.Capacity)
	maps.Copy(allocatable, n.Status.Allocatable)
	n.Status.Allocatable = allocatable
}

func (n *node) hasLabel(key string) bool {
	_, ok := n.Labels[key]
	return ok
}

// states reports whether it is known how much of a resource the node has. Every
// real node has the four basic ones, and a list of resources names any device.
func (n *node) states(name corev1.ResourceName) bool {
	if _, ok := n.Status.Allocatable[name]; ok {
		return true
	}
	basic := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage, corev1.ResourcePods}
	return !n.sketch || len(n.Status.Allocatable) > 0 && !slices.Contains(basic, name)
}

func (n *node) selectedBy(c *candidate) bool {
	// The scheduler, too, takes a term that it cannot parse for one that is not met.
	selected, _ := c.required.Match(n.Node)
	return selected
}

func (n *node) domains(_ *candidate, key string) (values []string, more int64) {
	switch {
	case key == metav1.ObjectNameField:
		return []string{n.Name}, 0
	case n.hasLabel(key):
		return []string{n.Labels[key]}, 0
	}
	return nil, unbounded
}

func (n *node) room(requests corev1.ResourceList) int64 {
	room := timesIn(n.Status.Allocatable, requests)
	if pods, ok := n.Status.Allocatable[corev1.ResourcePods]; ok {
		room = min(room, pods.Value())
	}
	return room
}

func (n *node) try(c *candidate) attempt {
	a := attempt{origin: n.origin}
	if !n.selectedBy(c) {
		a.unselected = c.unselected(func(r corev1.NodeSelectorRequirement) bool {
			return n.hasLabel(r.Key) && n.Labels[r.Key] == r.Values[0]
		})
		return a
	}
	a.taints = c.untolerated(n.Spec.Taints)
	for _, t := range c.topology {
		if !n.hasLabel(t.key) {
			a.others = append(a.others, t.lacking())
		}
	}
	for _, s := range c.lacks(n.shape) {
		if name := s.ResourceName; n.states(name) {
			a.short = append(a.short, shortage{name, n.Status.Allocatable[name]})
		} else if name != corev1.ResourcePods {
			a.assumptions = append(a.assumptions, fmt.Sprintf("nodes that state no allocatable %s are assumed to have enough", name))
		}
	}
	for _, key := range n.guessed {
		if slices.ContainsFunc(c.requirements(), func(r corev1.NodeSelectorRequirement) bool { return r.Key == key }) {
			a.assumptions = append(a.assumptions, fmt.Sprintf("nodes without the label %s are assumed to be %s", key, n.Labels[key]))
		}
	}
	slices.Sort(a.assumptions)
	return a
}

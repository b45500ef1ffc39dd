package scheduler

import (
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	schedutil "k8s.io/kubernetes/pkg/scheduler/util"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
)

// unbounded is more than any workload's replicas, and safe to add up.
const unbounded = math.MaxInt32

// crowd is the replicas of one pod, and the places that could take them.
type crowd struct {
	*candidate
	want   int64
	places []place
}

// Replicas says whether n replicas of an admitted pod can run at once, with the
// nodes to themselves. It says nothing of a pod that has no place at all.
//
// Each obstacle is counted by itself, so the number that it names is never too
// low. That is an error only where no more nodes can be expected.
func (s *Scheduler) Replicas(req *admit.Request, n int64) admit.Outcome {
	if n < 2 || len(s.places) == 0 {
		return admit.Outcome{}
	}
	c := &crowd{candidate: newCandidate(req.Pod), want: min(n, unbounded)}
	if c.daemon {
		return admit.Outcome{}
	}
	c.places = s.placesFor(c.candidate)
	most, why := c.apart(req, s.nodes)
	room := c.room()
	if room == 0 || min(most, room) >= c.want {
		return admit.Outcome{}
	}
	certain := s.closed || c.Spec.NodeName != ""
	if !certain && most >= c.want { // what autoscalers are for
		return admit.Outcome{Assumptions: []string{fmt.Sprintf("the known nodes have room for only %d of %d replicas; more nodes are assumed", room, n)}}
	}
	if certain && room < most {
		most, why = room, "the nodes that take the pod have room for no more, even when empty"
	}
	f := result.Finding{
		Stage: result.StageScheduler, Severity: result.Error, Rule: "replicas",
		Message: fmt.Sprintf("only %d of %d replicas can run: %s", most, n, why),
		Hint:    "lower the replicas, or add nodes that take the pod",
	}
	if !certain {
		f.Severity, f.Hint = result.Warning, "this counts the known nodes; an autoscaler, or nodes that are not among the rules, are assumed to take the rest"
	}
	return admit.Outcome{Findings: []result.Finding{f}}
}

// placesFor lists the pools that take the pod, and the nodes that none of those
// already stands for.
func (s *Scheduler) placesFor(c *candidate) []place {
	if name := c.Spec.NodeName; name != "" {
		if n := s.byName[name]; n != nil {
			return []place{n}
		}
		return nil
	}
	var places []place
	pools := map[string]bool{}
	for _, p := range s.pools {
		if p.try(c).fits() {
			places, pools[p.name] = append(places, p), true
		}
	}
	for _, n := range s.selectedBy(c) {
		if !pools[n.pool] {
			places = append(places, n)
		}
	}
	return places
}

// room counts the replicas whose requests the places hold, up to those wanted.
func (c *crowd) room() (n int64) {
	for _, p := range c.places {
		if p.try(c.candidate).fits() {
			if n += p.room(c.requests); n >= c.want {
				break
			}
		}
	}
	return n
}

// apart finds the tightest of the rules that keep replicas from each other.
func (c *crowd) apart(req *admit.Request, nodes []*node) (most int64, why string) {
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
func (c *crowd) domains(key string, enough int64) (named sets.Set[string], n int64) {
	named = sets.New[string]()
	var unnamed int64
	for _, p := range c.places {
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
func (c *crowd) heldAtZero(spread corev1.TopologySpreadConstraint, open sets.Set[string], n int64, nodes []*node) string {
	is := func(policy *corev1.NodeInclusionPolicy, value corev1.NodeInclusionPolicy) bool {
		return policy != nil && *policy == value
	}
	for _, node := range nodes {
		value := node.Labels[spread.TopologyKey]
		if open.Has(value) || n > int64(open.Len()) && node.pool != "" ||
			slices.ContainsFunc(c.spreadKeys(), func(key string) bool { return !node.hasLabel(key) }) {
			continue
		}
		if (is(spread.NodeAffinityPolicy, corev1.NodeInclusionPolicyIgnore) || node.selectedBy(c.candidate)) &&
			(!is(spread.NodeTaintsPolicy, corev1.NodeInclusionPolicyHonor) || len(c.untolerated(node.Spec.Taints)) == 0) {
			return fmt.Sprintf("it counts %s, where the pod cannot run", value)
		}
	}
	if spread.MinDomains != nil && n < int64(*spread.MinDomains) {
		return fmt.Sprintf("there are fewer than its minDomains, %d", *spread.MinDomains)
	}
	return ""
}

// timesIn is how many pods with the given requests fit in an amount. A resource
// that the amount does not state sets no bound.
func timesIn(amount, requests corev1.ResourceList) int64 {
	n := int64(unbounded)
	for name, has := range amount {
		scale := resource.Scale(0)
		if name == corev1.ResourceCPU {
			scale = resource.Milli
		}
		request := requests[name]
		if each := request.ScaledValue(scale); each > 0 {
			n = min(n, has.ScaledValue(scale)/each)
		}
	}
	return n
}

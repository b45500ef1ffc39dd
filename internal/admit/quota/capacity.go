package quota

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
)

// Demand is an admitted pod and how many of it run.
type Demand struct {
	Pod *admit.Request
	// Owners are the admitted objects that lead to the pod, the user's own first.
	Owners []*admit.Request
	Claims []Claim
	Count  result.Count
	// Surge is how many more run during a rollout.
	Surge int64
	// Transient pods, those of Jobs and hooks, are no part of the minimum.
	Transient bool
}

// total is what the demands of one namespace take of one quota key.
type total struct {
	min, peak resource.Quantity
	// bare is the part of min that status.used cannot already hold.
	bare resource.Quantity
	// atPeak counts the pods and other objects in peak.
	atPeak    int64
	unbounded bool
}

// Capacity sets all replicas together against each quota.
func (qs *Quotas) Capacity(demands []Demand) ([]result.QuotaUse, []result.Finding) {
	byNamespace := map[string][]Demand{}
	for _, d := range demands {
		byNamespace[d.Pod.Namespace.Name] = append(byNamespace[d.Pod.Namespace.Name], d)
	}
	var uses []result.QuotaUse
	var findings []result.Finding
	for _, q := range qs.all {
		totals := q.sum(byNamespace[q.Namespace])
		for _, name := range slices.Sorted(maps.Keys(totals)) {
			t, hard, used := totals[name], q.Status.Hard[name], q.Status.Used[name]
			use := result.QuotaUse{Namespace: q.Namespace, Name: q.Name, Resource: string(name), Hard: hard.String(), Min: t.min.String()}
			if !used.IsZero() {
				use.Used = used.String()
			}
			if !t.unbounded {
				use.Max = t.peak.String()
			}
			uses = append(uses, use)
			if o, over := t.judge(hard, used, q.byOthers[name]); over {
				findings = append(findings, result.Finding{
					Stage: result.StageCapacity, Severity: o.severity, Rule: q.Name, Namespace: q.Namespace, Origin: q.origin, Path: string(name),
					Message:    fmt.Sprintf("quota %s/%s allows %s=%s, but %s", q.Namespace, q.Name, name, &hard, o.complaint),
					Violations: []result.Violation{overQuota(string(name), hard, o.needed, o.beside)},
				})
			}
		}
	}
	return uses, findings
}

// overrun is one way in which what is needed, beside what is in use, passes a quota.
type overrun struct {
	applies        bool
	severity       result.Severity
	needed, beside resource.Quantity
	complaint      string
}

func (t *total) judge(hard, used, byOthers resource.Quantity) (overrun, bool) {
	if t.atPeak <= 1 && t.bare.Cmp(t.peak) == 0 && !t.unbounded {
		return overrun{}, false // one bare pod, which has had the server's own verdict
	}
	var none resource.Quantity
	for _, o := range []overrun{
		{true, result.Error, t.min, none, fmt.Sprintf("the fewest replicas together need %s", &t.min)},
		{!t.min.IsZero(), result.Error, t.min, byOthers, fmt.Sprintf("other workloads use %s and the fewest replicas together need %s", &byOthers, &t.min)},
		{!t.bare.IsZero(), result.Error, t.bare, used, fmt.Sprintf("%s is in use and the bare pods together need %s", &used, &t.bare)},
		{true, result.Warning, t.peak, none, fmt.Sprintf("%s is needed at the peak, with rollout surge, autoscalers at their maximum, Jobs and hooks", &t.peak)},
		{true, result.Warning, t.peak, byOthers, fmt.Sprintf("other workloads use %s and %s is needed at the peak", &byOthers, &t.peak)},
		{t.atPeak > 1, result.Warning, t.peak, used, fmt.Sprintf("%s is in use and up to %s more is needed, unless that use is these same workloads", &used, &t.peak)},
	} {
		sum := o.needed.DeepCopy()
		if sum.Add(o.beside); o.applies && sum.Cmp(hard) > 0 {
			return o, true
		}
	}
	return overrun{}, false
}

func (q *quota) sum(demands []Demand) map[corev1.ResourceName]*total {
	totals := map[corev1.ResourceName]*total{}
	add := func(object runtime.Object, evaluator quotav1.Evaluator, d Demand, bare bool) {
		least, most := d.Count.Min, max(d.Count.Min, 1)
		if d.Count.Max != nil {
			most = *d.Count.Max
		}
		if most += d.Surge; d.Transient {
			least = 0
		}
		for name, each := range charge(&q.ResourceQuota, object, evaluator) {
			if totals[name] == nil {
				totals[name] = &total{}
			}
			t := totals[name]
			t.min.Add(times(each, least))
			t.peak.Add(times(each, most))
			if bare {
				t.bare.Add(times(each, least))
			}
			t.atPeak += most
			t.unbounded = t.unbounded || d.Count.Max == nil
		}
	}
	counted, shared := map[*admit.Request]bool{}, map[string]bool{}
	for _, d := range demands {
		object, evaluator := charged(d.Pod)
		add(object, evaluator, d, isBare(d.Pod))
		for _, claim := range d.Claims {
			switch {
			case claim.Scope == PerPod:
				add(claim.PersistentVolumeClaim, claimEvaluator(), d, false)
			case claim.Scope == PerReplica:
				add(claim.PersistentVolumeClaim, claimEvaluator(), Demand{Count: d.Count}, false)
			case !shared[claim.Name]:
				shared[claim.Name] = true
				add(claim.PersistentVolumeClaim, claimEvaluator(), Demand{Count: result.Exactly(1)}, false)
			}
		}
		for i, owner := range d.Owners {
			if counted[owner] {
				continue
			}
			counted[owner] = true
			object, evaluator := charged(owner)
			add(object, evaluator, Demand{Count: result.Exactly(1), Transient: d.Transient && i > 0}, false)
		}
	}
	return totals
}

func times(each resource.Quantity, n int64) resource.Quantity {
	product := each.DeepCopy()
	product.Mul(n) // inexact only in that it moves to arbitrary precision
	return product
}

// InUse gives what the quotas of a namespace, or of all for "", have in use.
func (qs *Quotas) InUse(namespace string) []result.QuotaUse {
	var uses []result.QuotaUse
	for _, q := range qs.all {
		if namespace != "" && q.Namespace != namespace {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(q.Status.Hard)) {
			hard, used := q.Status.Hard[name], q.Status.Used[name]
			uses = append(uses, result.QuotaUse{Namespace: q.Namespace, Name: q.Name, Resource: string(name), Hard: hard.String(), Min: used.String(), Max: used.String()})
		}
	}
	return uses
}

// Charge returns what a stored pod or claim takes of a quota.
func Charge(q *corev1.ResourceQuota, object runtime.Object) corev1.ResourceList {
	evaluator := claimEvaluator()
	if _, isPod := object.(*corev1.Pod); isPod {
		evaluator = podEvaluator()
	}
	return charge(q, object, evaluator)
}

// charge drops the evaluator's errors, since they have refused the object already.
func charge(q *corev1.ResourceQuota, object runtime.Object, evaluator quotav1.Evaluator) corev1.ResourceList {
	if matches, err := evaluator.Matches(q, object); err != nil || !matches {
		return nil
	}
	usage, _ := evaluator.Usage(object.DeepCopyObject()) // it adds overhead into some quantities in place
	return quotav1.RemoveZeros(quotav1.Mask(usage, quotav1.ResourceNames(q.Status.Hard)))
}

// Package quota judges pods against ResourceQuotas with the API server's own
// evaluators: each pod by itself as a link of the chain, and all replicas
// together as capacity.
//
// A quota's status.used may already hold the workload being checked, so use that
// no owner is known for refuses only a bare Pod. For others it gives a warning.
// A snapshot may record use by owner: that of the inputs is then left out, and
// that of others is certain.
package quota

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	api "k8s.io/kubernetes/pkg/apis/core"
	apiv1 "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/utils/clock"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Quotas holds a cluster's quotas. It is an admit.Validator.
type Quotas struct {
	all         []*quota
	byNamespace map[string][]*quota
	// useUnknown marks a snapshot that left out what is in use.
	useUnknown bool
}

type quota struct {
	// ResourceQuota has a status as the quota controller would fill it.
	corev1.ResourceQuota
	origin result.Origin
	// byOthers is the part of status.used that is known not to be the inputs'.
	byOthers corev1.ResourceList
	// running is the use of each input that is known to run.
	running map[result.Ref]rules.Usage
	// held says that the inputs, or a custom owner, are known to use some of it.
	held bool
}

// New reads the quotas among the rules. deployed holds the unversioned names of
// the objects that the inputs replace.
func New(set *rules.Set, deployed map[result.Ref]bool) (*Quotas, error) {
	qs := &Quotas{byNamespace: map[string][]*quota{}, useUnknown: set.KubeVersion != "" && !set.UsageRecorded}
	usage := map[[2]string][]rules.Usage{}
	for _, u := range set.Usage {
		key := [2]string{u.Owner.Namespace, u.Quota}
		usage[key] = append(usage[key], u)
	}
	for _, o := range set.OfKind("", "ResourceQuota") {
		q := &quota{origin: o.Origin}
		if err := kube.Stored(o, &q.ResourceQuota); err != nil {
			return nil, err
		}
		var internal api.ResourceQuota
		_ = apiv1.Convert_v1_ResourceQuota_To_core_ResourceQuota(&q.ResourceQuota, &internal, nil) // quotas always convert
		if errs := validation.ValidateResourceQuota(&internal); len(errs) > 0 {
			return nil, o.Errorf(nil, "%w", errs.ToAggregate())
		}
		q.settleUse(usage[[2]string{q.Namespace, q.Name}], deployed)
		qs.all = append(qs.all, q)
		qs.byNamespace[q.Namespace] = append(qs.byNamespace[q.Namespace], q)
	}
	return qs, nil
}

// settleUse takes out of status.used what the inputs will replace.
func (q *quota) settleUse(usage []rules.Usage, deployed map[result.Ref]bool) {
	var own, all corev1.ResourceList
	q.running = map[result.Ref]rules.Usage{}
	for _, u := range usage {
		all = quotav1.Add(all, u.Used)
		kind := schema.FromAPIVersionAndKind(u.Owner.APIVersion, u.Owner.Kind).GroupKind()
		switch {
		case deployed[u.Owner.Unversioned()]:
			own = quotav1.Add(own, u.Used)
			q.running[u.Owner.Unversioned()] = u
		case kube.IsBuiltIn(kind.Group):
			// A custom owner stays unknown: an operator may have made it for one of
			// the inputs, and owner references do not cross namespaces.
			q.byOthers = quotav1.Add(q.byOthers, u.Used)
		}
	}
	q.held = !quotav1.Equals(all, q.byOthers)
	q.ResourceQuota = q.using(quotav1.SubtractWithNonNegativeResult(quotav1.Max(q.Status.Used, all), own))
}

// HeldByInputs reports whether a running copy of the inputs may use a quota of
// the namespace.
func (qs *Quotas) HeldByInputs(namespace string) bool {
	return slices.ContainsFunc(qs.byNamespace[namespace], func(q *quota) bool { return q.held })
}

// using returns the quota with the given use, and zero for every other key.
func (q *quota) using(used corev1.ResourceList) corev1.ResourceQuota {
	out := q.ResourceQuota
	out.Status = corev1.ResourceQuotaStatus{Hard: q.Spec.Hard, Used: corev1.ResourceList{}}
	for name := range q.Spec.Hard {
		out.Status.Used[name] = resource.Quantity{}
		if amount, ok := used[name]; ok {
			out.Status.Used[name] = amount
		}
	}
	return out
}

// charged returns the object that a request is charged for, and by what.
func charged(req *admit.Request) (runtime.Object, quotav1.Evaluator) {
	if req.Pod != nil {
		return req.Pod, podEvaluator()
	}
	if req.Claim != nil {
		return req.Claim, claimEvaluator()
	}
	var alias corev1.ResourceName
	if req.Resource.GroupResource() == corev1.Resource("replicationcontrollers") {
		alias = corev1.ResourceReplicationControllers
	}
	return req.Object, generic.NewObjectCountEvaluator(req.Resource.GroupResource(), nil, alias)
}

func podEvaluator() quotav1.Evaluator { return core.NewPodEvaluator(nil, clock.RealClock{}) }

func isBare(req *admit.Request) bool {
	return req.Pod != nil && !req.Spawned && metav1.GetControllerOf(req.Pod) == nil
}

// Cover reports whether a namespace has a quota.
func (qs *Quotas) Cover(namespace string) bool { return len(qs.byNamespace[namespace]) > 0 }

// Validate implements admit.Validator.
func (qs *Quotas) Validate(_ context.Context, req *admit.Request) admit.Outcome {
	if !qs.Cover(req.Namespace.Name) {
		return admit.Outcome{}
	}
	object, evaluator := charged(req)
	out := admit.Outcome{Findings: qs.judge(req, object, evaluator)}
	if qs.useUnknown {
		out.Assumptions = []string{"the snapshot was taken without --usage, so its quotas are assumed to be unused"}
	}
	out.Assumptions = append(out.Assumptions, qs.assumeClass(req)...)
	return out
}

// judge sets one object against each quota of its namespace.
func (qs *Quotas) judge(req *admit.Request, object runtime.Object, evaluator quotav1.Evaluator) []result.Finding {
	// The evaluator adds overhead into some of a pod's quantities in place, so it gets a copy.
	check := func(q corev1.ResourceQuota) error {
		_, err := resourcequota.CheckRequest([]corev1.ResourceQuota{q}, req.Attributes(object.DeepCopyObject()), evaluator, nil)
		return err
	}
	var unspecified, exceeded []result.Finding
	for _, q := range qs.byNamespace[req.Namespace.Name] {
		err := check(q.ResourceQuota)
		if err == nil {
			continue
		}
		f := result.Finding{Stage: result.StageQuota, Severity: result.Error, Rule: q.Name, Origin: q.origin, Message: err.Error()}
		f.Violations = ViolationsIn(f.Message)
		if f.Containers = slices.Sorted(slices.Values(result.ContainersOf(f.Violations))); len(f.Violations) > 0 && f.Violations[0].Reason == result.Missing {
			unspecified = append(unspecified, f)
			continue
		}
		if !isBare(req) && check(q.using(q.byOthers)) == nil {
			f.Severity, f.Hint = result.Warning, "the quota's recorded use may already hold this workload"
		}
		exceeded = append(exceeded, f)
	}
	// A server asks every quota what must be specified before it adds anything up.
	return append(unspecified, exceeded...)
}

// Package quota judges pods against ResourceQuotas with the API server's own
// evaluators: each pod by itself as a link of the chain, and all replicas
// together as capacity.
//
// A quota's status.used may already hold the workload being checked, so use that
// no owner is known for refuses only a bare Pod. For others it gives a warning.
package quota

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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
}

type quota struct {
	// ResourceQuota has a status as the quota controller would fill it.
	corev1.ResourceQuota
	origin result.Origin
}

// New reads the quotas among the rules.
func New(set *rules.Set) (*Quotas, error) {
	qs := &Quotas{byNamespace: map[string][]*quota{}}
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
		q.ResourceQuota = q.using(q.Status.Used)
		qs.all = append(qs.all, q)
		qs.byNamespace[q.Namespace] = append(qs.byNamespace[q.Namespace], q)
	}
	return qs, nil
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
		return req.Pod, core.NewPodEvaluator(nil, clock.RealClock{})
	}
	var alias corev1.ResourceName
	if req.Resource.GroupResource() == corev1.Resource("replicationcontrollers") {
		alias = corev1.ResourceReplicationControllers
	}
	return req.Object, generic.NewObjectCountEvaluator(req.Resource.GroupResource(), nil, alias)
}

func isBare(req *admit.Request) bool {
	return req.Pod != nil && !req.Spawned && metav1.GetControllerOf(req.Pod) == nil
}

// Validate implements admit.Validator.
func (qs *Quotas) Validate(_ context.Context, req *admit.Request) admit.Outcome {
	object, evaluator := charged(req)
	check := func(q corev1.ResourceQuota) error {
		_, err := resourcequota.CheckRequest([]corev1.ResourceQuota{q}, req.Attributes(object), evaluator, nil)
		return err
	}
	var unspecified, exceeded []result.Finding
	for _, q := range qs.byNamespace[req.Namespace.Name] {
		err := check(q.ResourceQuota)
		if err == nil {
			continue
		}
		f := result.Finding{Stage: result.StageQuota, Severity: result.Error, Rule: q.Name, Origin: q.origin, Message: err.Error()}
		if _, missing, ok := strings.Cut(f.Message, ": must specify "); ok {
			f.Containers = containersIn(missing)
			unspecified = append(unspecified, f)
			continue
		}
		if !isBare(req) && check(q.using(nil)) == nil {
			f.Severity, f.Hint = result.Warning, "the quota's recorded use may already hold this workload"
		}
		exceeded = append(exceeded, f)
	}
	// A server asks every quota what must be specified before it adds anything up.
	return admit.Outcome{Findings: append(unspecified, exceeded...)}
}

// containersIn reads "limits.cpu for: a,b; limits.memory for: a".
func containersIn(missing string) []string {
	var names []string
	for clause := range strings.SplitSeq(missing, "; ") {
		_, list, _ := strings.Cut(clause, " for: ")
		names = append(names, strings.Split(list, ",")...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

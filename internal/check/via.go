package check

import (
	"context"
	"fmt"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/result"
)

// admitVia admits the workload through which an operator makes a pod, and what its
// controller makes of it, down to the pod. It returns that, and who sends it.
func (cl *Cluster) admitVia(ctx context.Context, req admit.Request, pod *Pod, template map[string]any) (map[string]any, *authenticationv1.UserInfo) {
	made := pod.Spawned
	unsure := partial{leftOut(manifest.New(made.Workload.Object, result.Origin{})), slices.Concat(made.Approximate, made.Unknown)}
	next := predict.Child{Object: predict.Around(made.Workload.Object, made.Count, template), User: made.Workload.User}
	invalid := false
	for next.Object["kind"] != "Pod" {
		a := cl.Chain.Admit(ctx, admit.Request{Namespace: req.Namespace, User: next.User, Spawned: true}, next.Object)
		// A fault of the template is reported on the pod, and the rest is partly podtailor's own filling.
		a.Findings = slices.DeleteFunc(a.Findings, func(f result.Finding) bool {
			invalid = invalid || f.Stage == result.StageValidation
			return f.Stage == result.StageValidation || f.Stage == result.StagePodSecurity
		})
		cl.doubtWorkload(ctx, a, made.MadeBy, unsure, template)
		pod.workloads = append(pod.workloads, a)
		var err error
		if next, err = predict.ChildOf(a.Object); err != nil {
			return template, nil
		}
	}
	if invalid { // decoding may have dropped the faulty fields
		for _, at := range []fieldpath.Path{fieldpath.Keys("spec"), fieldpath.Keys("metadata", "labels"), fieldpath.Keys("metadata", "annotations")} {
			decoded, _ := at.Get(next.Object)
			if given, ok := at.Get(template); ok {
				next.Object = at.Set(next.Object, expr.Merge(decoded, given))
			}
		}
	}
	return next.Object, next.User
}

// doubtWorkload makes a refusal undecided where its policy names a field that is
// known only in part, unless the template is the cause: the policy refuses it as a
// pod too, as under Kyverno's autogen, or other resources would satisfy it.
func (cl *Cluster) doubtWorkload(ctx context.Context, a *admit.Admitted, madeBy string, unsure partial, template map[string]any) {
	kind, req := a.Object.GetKind(), admit.Request{Namespace: a.Namespace, User: a.User, Spawned: true}
	if slices.ContainsFunc(cl.Chain.Rules(), func(rule admit.RuleInfo) bool {
		return admit.Rules{rule}.Name(kind) && len(unsure.behind(result.Finding{}, rule)) > 0
	}) {
		a.Assumptions = append(a.Assumptions, fmt.Sprintf("policies are assumed to accept the fields that podtailor does not know of the %s that %s makes", kind, madeBy))
	}
	for i, f := range a.Findings {
		if f.Severity != result.Error || !f.Stage.IsPolicy() || len(unsure.behind(f, cl.Chain.Rules().Behind(f))) == 0 {
			continue
		}
		refuses := func(chain *admit.Chain, content map[string]any) bool {
			return slices.ContainsFunc(chain.Admit(ctx, req, content).Findings, func(other result.Finding) bool {
				return other.Severity != result.Warning && idOf(other) == idOf(f)
			})
		}
		passes := func(variant map[string]any) bool { return !refuses(cl.Chain, variant) }
		if (cl.policiesOnly == nil || !refuses(cl.policiesOnly, template)) && !slices.ContainsFunc(resized(a.Object), passes) {
			a.Findings[i] = doubted(f, fmt.Sprintf("it judges the %s that %s makes, which podtailor knows only in part", kind, madeBy))
		}
	}
}

// resized returns a workload with modest resources on all its containers, once
// with a CPU limit and once without.
func resized(workload *unstructured.Unstructured) []map[string]any {
	modest := map[string]any{"cpu": "100m", "memory": "128Mi"}
	var variants []map[string]any
	for _, limits := range []map[string]any{modest, {"memory": modest["memory"]}} {
		variant := workload.Object
		for _, list := range []string{"initContainers", "containers"} {
			at := predict.TemplatePath(workload.GetKind()).Key("spec", list)
			value, _ := at.Get(variant)
			containers, _ := value.([]any)
			for i := range containers {
				variant = at.Index(i).Key("resources").Set(variant, map[string]any{"requests": modest, "limits": limits})
			}
		}
		variants = append(variants, variant)
	}
	return variants
}

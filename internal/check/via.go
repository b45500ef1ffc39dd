package check

import (
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
)

// judgeVia puts the workload between an operator and its pod to the policies. No
// default or webhook on the pod can cure a refusal there. Of that workload little
// but the template is known, so a refusal stands only when the template is its
// cause: the policy refuses it as a pod too, as under Kyverno's autogen, or other
// resources would satisfy it. Any other is undecided.
func (cl *Cluster) judgeVia(ctx context.Context, req admit.Request, made *producer.Pod, content map[string]any) admit.Outcome {
	var out admit.Outcome
	if cl.Chain.Rules().Name(made.Via) {
		out.Assumptions = []string{fmt.Sprintf("policies are assumed to read only the labels, replicas and pod template of the %s that %s makes", made.Via, made.MadeBy)}
	}
	workload := manifest.New(predict.Around(made.Via, made.Name, made.Count, content), result.Origin{})
	byOperator := req
	byOperator.User = nil
	objections := slices.DeleteFunc(cl.Chain.Admit(ctx, byOperator, workload.Object).Findings, func(f result.Finding) bool {
		return f.Severity == result.Warning || !f.Stage.IsPolicy() || f.Stage == result.StageMAP
	})
	if len(objections) == 0 {
		return out
	}
	asPod := cl.policiesOnly.Admit(ctx, req, content).Findings
	for _, f := range objections {
		id := idOf(f)
		passes := func(variant map[string]any) bool {
			return !slices.ContainsFunc(cl.Chain.Admit(ctx, byOperator, variant).Findings, id.objects)
		}
		switch {
		case f.Severity == result.Undecided && slices.ContainsFunc(asPod, id.objects):
			continue // the pod's own finding says it
		case f.Severity == result.Error && !slices.ContainsFunc(asPod, id.refuses) && !slices.ContainsFunc(resized(workload.Object), passes):
			f = result.Finding{
				Stage: f.Stage, Severity: result.Undecided, Rule: f.Rule, Origin: f.Origin,
				Message: fmt.Sprintf("it judges the %s that %s makes, which podtailor knows only in part", made.Via, made.MadeBy),
				Hint:    "it may say: " + f.Message,
			}
		}
		if f.Object = workload.Ref(); !slices.ContainsFunc(out.Findings, f.Same) {
			out.Findings = append(out.Findings, f)
		}
	}
	return out
}

func (id ruleID) objects(f result.Finding) bool { return f.Severity != result.Warning && idOf(f) == id }

// resized returns a workload with modest resources on all its containers, once
// with a CPU limit and once without.
func resized(workload map[string]any) []map[string]any {
	modest := map[string]any{"cpu": "100m", "memory": "128Mi"}
	var variants []map[string]any
	for _, limits := range []map[string]any{modest, {"memory": modest["memory"]}} {
		variant := workload
		for _, list := range []string{"initContainers", "containers"} {
			at := fieldpath.Keys("spec", "template", "spec", list)
			value, _ := at.Get(workload)
			containers, _ := value.([]any)
			for i := range containers {
				variant = at.Index(i).Key("resources").Set(variant, map[string]any{"requests": modest, "limits": limits})
			}
		}
		variants = append(variants, variant)
	}
	return variants
}

package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// doubtApproximate admits the pod again with other values in the fields that its producers
// know only roughly. A rule whose answer then changes is undecided.
func (cl *Cluster) doubtApproximate(ctx context.Context, pod *Pod) {
	paths, unknown := pod.Admitted.Approximate, pod.Admitted.Unknown
	if pod.Spawned != nil {
		paths, unknown = slices.Concat(pod.Spawned.Approximate, paths), slices.Concat(pod.Spawned.Unknown, unknown)
	}
	if len(paths)+len(unknown) == 0 {
		return
	}
	defer cl.doubtUnknown(pod, unknown)
	defer cl.doubtMutations(pod, partial{rough: slices.Concat(paths, unknown)})
	paths = slices.DeleteFunc(slices.Clone(paths), func(at fieldpath.Path) bool { return !cl.Chain.Rules().MayRead(pod.Admitted.Namespace, at) })
	if len(cl.varyingRefusals(ctx, pod, paths)) == 0 {
		return
	}
	// Only now is it worth finding out which field matters.
	blame := map[ruleID][]string{}
	for _, at := range paths {
		for _, f := range cl.varyingRefusals(ctx, pod, []fieldpath.Path{at}) {
			blame[idOf(f)] = append(blame[idOf(f)], at.String())
		}
	}
	admitted := *pod.Admitted
	admitted.Findings = slices.Clone(admitted.Findings)
	for _, f := range cl.varyingRefusals(ctx, pod, paths) {
		fields := "fields"
		if names := blame[idOf(f)]; len(names) > 0 {
			fields = strings.Join(names, " and ")
		}
		admitted.Findings = append(slices.DeleteFunc(admitted.Findings, idOf(f).refuses), result.Finding{
			Stage: f.Stage, Severity: result.Undecided, Rule: f.Rule, Origin: f.Origin, Containers: f.Containers,
			Message: fmt.Sprintf("its answer depends on %s, which podtailor knows only roughly", fields),
			Hint:    "check --live --server-dry-run asks the cluster; it may say: " + f.Message,
		})
	}
	pod.Admitted = &admitted
}

// doubtMutations makes a failed mutation undecided where it names a rough field.
func (cl *Cluster) doubtMutations(pod *Pod, unsure partial) {
	pod.Admitted.Findings = slices.Clone(pod.Admitted.Findings)
	for i, f := range pod.Admitted.Findings {
		if !f.FailedMutation {
			continue
		}
		if fields := unsure.behind(f, cl.Chain.Rules().Behind(f)); len(fields) > 0 {
			pod.Admitted.Findings[i] = doubted(f, fmt.Sprintf("its change may depend on the pod's %s, which podtailor knows only in part", strings.Join(fields, " or ")))
		}
	}
}

// varyingRefusals gives one refusal of each rule that refuses the pod for some values
// at the paths, but not for all.
func (cl *Cluster) varyingRefusals(ctx context.Context, pod *Pod, paths []fieldpath.Path) []result.Finding {
	answers := [][]result.Finding{pod.Admitted.Findings}
	req := admit.Request{Namespace: pod.Admitted.Namespace, User: pod.Admitted.User, Spawned: pod.Admitted.Spawned}
	for _, change := range variations(pod.Admitted.Object.Object, paths) {
		answers = append(answers, cl.Chain.With(lateChange{admit.Webhook, change}).Admit(ctx, req, pod.Submitted).Findings)
	}
	var found []result.Finding
	for _, f := range slices.Concat(answers...) {
		id := idOf(f)
		byPolicy := slices.Contains([]result.Stage{result.StagePodSecurity, result.StageVAP, result.StageGatekeeper, result.StageKyverno}, f.Stage)
		if byPolicy && id.refuses(f) && !slices.ContainsFunc(found, id.refuses) &&
			slices.ContainsFunc(answers, func(answer []result.Finding) bool { return !slices.ContainsFunc(answer, id.refuses) }) {
			found = append(found, f)
		}
	}
	return found
}

type ruleID struct {
	stage result.Stage
	rule  string
}

func idOf(f result.Finding) ruleID { return ruleID{f.Stage, f.Rule} }

func (id ruleID) refuses(f result.Finding) bool { return f.Severity == result.Error && idOf(f) == id }

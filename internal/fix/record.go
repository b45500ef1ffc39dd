package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/proof"
	"podtailor.dev/podtailor/internal/fix/resize"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// record notes what became of each pod's answer.
func (f *fixer) record(ctx context.Context, before *check.Run, found answers, jobs []*proof.Job) {
	twins := proof.Twins(before, f.run)
	f.obstacles, f.addressed = map[*check.Pod][]result.Unfixed{}, map[*check.Pod]map[tally.Rule]bool{}
	wayOut := "give other sizes with --size, or change the rule"
	if len(f.Want) > 0 {
		wayOut = "change the wanted profile, or " + wayOut
	}
	for _, pod := range before.Pods {
		a := found[pod]
		f.addressed[twins[pod]] = a.Addressed
		for _, o := range a.Obstacles {
			ways := append([]string{cmp.Or(o.WayOut, wayOut)}, switchesFor(ctx, pod, o.Needs)...)
			f.obstruct(twins[pod], result.Unfixed{Subject: subjectOf(pod), Container: o.Container, Reasons: []string{o.Reason}, WayOut: strings.Join(ways, "\n")})
		}
		for _, conflict := range a.Conflicts {
			if !slices.ContainsFunc(f.conflicts, conflict.Same) {
				f.conflicts = append(f.conflicts, conflict)
			}
			f.obstruct(twins[pod], result.Unfixed{
				Subject: subjectOf(pod), Reasons: []string{conflict.Message}, WayOut: "change one of the two rules",
			})
		}
	}
	if len(f.Want) > 0 && !slices.ContainsFunc(before.Pods, func(pod *check.Pod) bool { return found[pod].Selected }) {
		f.report.Unfixed = append(f.report.Unfixed, result.Unfixed{
			Reasons: []string{"the wanted profile selects no pod of the inputs"}, WayOut: "check its namespace and its selectors",
		})
	}
	var written []routed
	for _, job := range jobs {
		after, first := twins[job.Pod], len(f.report.Fixes)
		for i, part := range job.Parts {
			switch way := job.Ways[i]; {
			case way.Route != "" && !job.Dropped:
				f.report.Fixes = append(f.report.Fixes, fixOf(part, way, after))
				written = append(written, routed{part, way})
			case way.Route == "" && !part.Optional:
				f.obstacles[after] = append(f.obstacles[after], unrouted(part, way))
			}
		}
		if job.Why != "" {
			f.obstacles[after] = append(f.obstacles[after], result.Unfixed{Subject: subjectOf(job.Pod), Reasons: []string{job.Why}, WayOut: wayOut})
		}
		if was, is := job.Pod.Result.QOS, after.Result.QOS; was != is && first < len(f.report.Fixes) {
			fix := &f.report.Fixes[len(f.report.Fixes)-1]
			fix.Notes = append(fix.Notes, fmt.Sprintf("the pod's QoS class changes from %s to %s", was, is))
		}
	}
	// A command names the files of all fixes.
	for _, r := range written {
		f.addSteps(r.part, r.way)
	}
}

// obstruct adds an entry to a pod's obstacles, or its reasons to one with the same way out.
func (f *fixer) obstruct(pod *check.Pod, entry result.Unfixed) {
	for i := range f.obstacles[pod] {
		if other := &f.obstacles[pod][i]; other.Container == entry.Container && other.WayOut == entry.WayOut {
			other.Reasons = result.Distinct(append(other.Reasons, entry.Reasons...))
			return
		}
	}
	f.obstacles[pod] = append(f.obstacles[pod], entry)
}

type routed struct {
	part *route.Part
	way  *route.Way
}

func subjectOf(pod *check.Pod) result.Subject {
	r := &pod.Result
	return result.Subject{Pod: r.Namespace + "/" + r.Name, Object: r.Owner, App: r.App, Cluster: r.Cluster}
}

func fixOf(part *route.Part, way *route.Way, after *check.Pod) result.Fix {
	fix := way.Fix()
	fix.Subject, fix.Container, fix.Causes = subjectOf(part.Pod), part.Container, cured(part, after)
	for _, spill := range way.Spills {
		fix.Notes = append(fix.Notes, fmt.Sprintf("the same value also sets %s of %s", spill.Path, spill.Object.Ref()))
	}
	if release := part.Pod.App.Release; way.ByNull && release != nil {
		fix.Notes = append(fix.Notes, "null is proven with Helm "+release.Major.Version()+"; Helm's versions differ in how they treat it")
	}
	fix.Notes = append(fix.Notes, resize.Consequences(part.Pod, after, part.Edits)...)
	for _, e := range part.Edits {
		shown := result.Edit{Field: e.Name(), Source: e.Source, Guess: e.Guess, NeedsAcceptance: e.Risk != "", Risk: e.Risk}
		if e.Old != nil {
			shown.From = quantity.Text(e.Old)
		}
		if !e.Remove {
			shown.To = quantity.Text(e.New())
		}
		if fix.Edits = append(fix.Edits, shown); e.Note != "" && !slices.Contains(fix.Notes, e.Note) {
			fix.Notes = append(fix.Notes, e.Note)
		}
	}
	return fix
}

// cured names the rules that held a part's field against its pod, or with none
// of those, all that no longer hold anything against it.
func cured(part *route.Part, after *check.Pod) []string {
	var about, gone []string
	field := part.Field()
	for _, f := range part.Pod.Result.Findings {
		if f.Severity == result.Warning || slices.ContainsFunc(after.Result.Findings, f.Same) {
			continue
		}
		if gone = append(gone, tally.RuleOf(f).String()); f.About(field[len(field)-1].Key) {
			about = append(about, tally.RuleOf(f).String())
		}
	}
	if len(about) == 0 {
		about = gone
	}
	return result.Distinct(about)
}

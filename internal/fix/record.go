package fix

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/proof"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/fix/search"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/helm"
)

// record notes what became of each pod's answer.
func (f *fixer) record(before *check.Run, found answers, jobs []*proof.Job) {
	twins := proof.Twins(before, f.run)
	f.obstacles = map[*check.Pod][]result.Unfixed{}
	wayOut := "give other sizes with --size, or change the rule"
	if len(f.Want) > 0 {
		wayOut = "change the wanted profile, or " + wayOut
	}
	for _, pod := range before.Pods {
		a := found[pod]
		if len(a.Obstacles) > 0 {
			f.obstacles[twins[pod]] = []result.Unfixed{{Subject: subjectOf(pod), Reasons: a.Obstacles, WayOut: wayOut}}
		}
		for _, conflict := range a.Conflicts {
			if !slices.ContainsFunc(f.conflicts, conflict.Same) {
				f.conflicts = append(f.conflicts, conflict)
			}
			f.obstacles[twins[pod]] = append(f.obstacles[twins[pod]], result.Unfixed{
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

type routed struct {
	part *route.Part
	way  *route.Way
}

func subjectOf(pod *check.Pod) result.Subject {
	r := &pod.Result
	return result.Subject{Pod: r.Namespace + "/" + r.Name, Object: r.Owner, App: r.App, Cluster: r.Cluster}
}

func fixOf(part *route.Part, way *route.Way, after *check.Pod) result.Fix {
	fix := result.Fix{Route: way.Route, File: way.File, Path: way.Path, Subject: subjectOf(part.Pod), Notes: slices.Clone(way.Passed)}
	for _, spill := range way.Spills {
		fix.Notes = append(fix.Notes, fmt.Sprintf("the same value also sets %s of %s", spill.Path, spill.Object.Ref()))
	}
	if way.ByNull {
		fix.Notes = append(fix.Notes, "null is proven with Helm "+helm.Version+"; Helm's versions differ in how they treat it")
	}
	if part.Field != nil {
		fix.Edits = []result.Edit{{Field: part.Field.Name, To: quantity.Text(part.Field.Added), Source: part.Field.Source}}
		return fix
	}
	c := part.Container
	fix.Container = c.Name
	for _, key := range size.Keys(c.Amounts) {
		a := c.Amounts[key]
		edit := result.Edit{Field: key.String(), Source: a.Source, Guess: a.Guess, NeedsAcceptance: route.Unsafe(key, a)}
		if had, ok := c.Admitted[key]; ok {
			edit.From = size.Spell(had)
		}
		if !a.Remove {
			edit.To = size.Spell(a.Value)
		}
		fix.Edits = append(fix.Edits, edit)
	}
	for _, admitted := range after.Result.Containers {
		if admitted.Name == c.Name {
			fix.Notes = append(fix.Notes, consequences(c, size.Of(admitted.Resources))...)
		}
	}
	return fix
}

// lowCPULimit is the number of cores below which a copied limit is called out.
const lowCPULimit = 0.1

// consequences compares a container as admitted, since a default may move too.
func consequences(c *search.Container, now size.Set) []string {
	var notes []string
	for _, key := range size.Keys(now) {
		had, existed := c.Admitted[key]
		_, given := c.Given()[key]
		_, limitChanges := c.Amounts[size.Limit(key.Resource)]
		switch {
		case had.Cmp(now[key]) > 0:
			notes = append(notes, fmt.Sprintf("this lowers %s from %s to %s", key, size.Spell(had), size.Spell(now[key])))
		case !given && limitChanges && key.List == size.Requests && (!existed || !had.Equal(now[key])):
			notes = append(notes, fmt.Sprintf("%s becomes %s, since a missing request follows its limit", key, size.Spell(now[key])))
		}
	}
	if a := c.Amounts[size.Limit(corev1.ResourceCPU)]; a.Copy && !a.Remove && a.Value.AsApproximateFloat64() < lowCPULimit {
		notes = append(notes, fmt.Sprintf("a CPU limit of %s throttles container %s hard; give it more with --size %s:limits.cpu=SIZE", size.Spell(a.Value), c.Name, c.Name))
	}
	return notes
}

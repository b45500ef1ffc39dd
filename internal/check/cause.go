package check

import (
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// Guilty lists the containers whose value of a field a policy refuses, since its
// message may name none, or only the first. Each container's value is given to all
// in turn, to see whether the refusal stays.
func (p *Pod) Guilty(ctx context.Context, f result.Finding, field string) (names []string) {
	// A volume may have an image too, for which no container is to blame.
	var volumes []fieldpath.Path
	for _, v := range p.Admitted.Pod.Spec.Volumes {
		if field == "image" && v.Image != nil {
			volumes = append(volumes, fieldpath.Keys("spec", "volumes").Named(v.Name))
		}
	}
	for _, suspect := range p.Result.Containers {
		value, _ := suspect.Path().Key(field).Get(p.Admitted.Object.Object)
		alike := func(pod map[string]any) map[string]any {
			for _, c := range p.Result.Containers {
				if _, present := c.Path().Get(pod); present {
					pod = c.Path().Key(field).Set(pod, value)
				}
			}
			for _, at := range volumes {
				pod = at.Set(pod, map[string]any{"name": at[len(at)-1].Key, "emptyDir": map[string]any{}})
			}
			return pod
		}
		tried := p
		if len(p.Result.Containers) > 1 || len(volumes) > 0 {
			tried, _ = p.Try(ctx, Trial{Template: alike(p.Template()), Late: alike}) // without a trial, nobody is guilty
		}
		if tried != nil && slices.ContainsFunc(tried.Result.Findings, func(g result.Finding) bool { return isAgain(f, g) && g.About(field) }) {
			names = append(names, suspect.Name)
		}
	}
	return names
}

// isAgain reports whether a trial's finding is a refusal by the same rule.
func isAgain(f, tried result.Finding) bool {
	return tried.Stage == f.Stage && tried.Rule == f.Rule && (tried.Severity == result.Error || tried.OnlyInTests)
}

// blameMutators points each error at the mutating policy without which it goes.
func (p *Pod) blameMutators(ctx context.Context) {
	if p.Cluster.isTrial || !result.Has(p.Result.Findings, result.Error) {
		return
	}
	for _, change := range p.Result.Changes {
		if !change.Mutator.Stage.IsPolicy() {
			continue
		}
		tried, err := p.Try(ctx, Trial{Template: p.Template(), Without: change.By})
		for i := range p.Result.Findings {
			f := &p.Result.Findings[i]
			if err != nil || f.Severity != result.Error || f.CausedBy != nil || slices.ContainsFunc(tried.Result.Findings, func(g result.Finding) bool { return isAgain(*f, g) }) {
				continue
			}
			f.CausedBy = &result.Cause{Mutator: change.By, Origin: change.Mutator.Origin, Cure: p.cureOf(change)}
			if f.At = change.Mutator.Origin; f.Stage == result.StageValidation {
				f.Origin = f.At
			}
		}
	}
}

// cureOf says how to mend a mutator, where that is plain.
func (p *Pod) cureOf(change result.Change) string {
	for _, c := range p.Result.Containers {
		if c.AddedBy == change.By && change.Mutator.Stage == result.StageGatekeeper && p.Admitted.Added[c.Name]["image"] == nil {
			return fmt.Sprintf("its location creates container %s in a pod that has none: give it a pathTest with the condition MustExist for %q, "+
				"and Gatekeeper's webhook reinvocationPolicy: IfNeeded, so that it still reaches a container that is injected later",
				c.Name, "spec."+c.Path()[1].Key+"[name: "+c.Name+"]")
		}
	}
	return ""
}

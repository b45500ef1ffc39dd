package search

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

const tolerations = "tolerations"

// tolerate lets an unschedulable pod onto the pool that it selects, or else onto
// one that its release's values name. Any other taint is there to keep it away.
func (s *search) tolerate(ctx context.Context, at *attempt) *attempt {
	unplaced := func(a *attempt) bool {
		return a.left.Count(func(c tally.Entry) bool { return c.Stage == result.StageScheduler && !c.Undecided }) > 0
	}
	if !unplaced(at) {
		return at
	}
	works := func(added []any, source string) *attempt {
		a := s.probe(ctx, s.tolerating(at.change, added, source), false)
		if unplaced(a) || !a.left.Within(at.left) {
			return nil
		}
		return a
	}
	for _, taints := range s.pod.Cluster.Scheduler.BlockingTaints(at.pod.Admitted.Pod) {
		var added []any
		for _, taint := range taints {
			added = append(added, tolerationOf(taint))
		}
		if a := works(added, "the taint of the nodes that the pod selects"); a != nil {
			return a
		}
	}
	if s.pod.App.Release == nil {
		return at
	}
	const source = "named in the release's values"
	added := namedTolerations(s.pod.App.Release.Values)
	best := works(added, source)
	if best == nil {
		return at
	}
	for i := len(added) - 1; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(added), i, i+1)
		if a := works(fewer, source); a != nil {
			best, added = a, fewer
		}
	}
	return best
}

func tolerationOf(taint corev1.Taint) map[string]any {
	toleration := map[string]any{"key": taint.Key, "operator": string(corev1.TolerationOpExists), "effect": string(taint.Effect)}
	if taint.Value != "" {
		toleration["operator"], toleration["value"] = string(corev1.TolerationOpEqual), taint.Value
	}
	return toleration
}

// tolerating adds tolerations to those that the pod has or is already getting.
func (s *search) tolerating(change Change, added []any, source string) Change {
	field := Field{Name: tolerations, Source: source}
	field.Value, _ = fieldpath.Keys("spec", tolerations).Get(s.pod.Template())
	change.Fields = slices.Clone(change.Fields)
	if i := slices.IndexFunc(change.Fields, func(f Field) bool { return f.Name == tolerations }); i >= 0 {
		field = change.Fields[i]
		field.Source += ", and " + source
		change.Fields = slices.Delete(change.Fields, i, i+1)
	}
	whole, _ := field.Value.([]any)
	earlier, _ := field.Added.([]any)
	field.Value, field.Added = slices.Concat(whole, added), slices.Concat(earlier, added)
	change.Fields = append(change.Fields, field)
	return change
}

// namedTolerations lists the tolerations with a key anywhere in some values.
func namedTolerations(values map[string]any) []any {
	var found []any
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch value := values[name].(type) {
		case map[string]any:
			found = append(found, namedTolerations(value)...)
		case []any:
			for _, element := range value {
				fields, _ := element.(map[string]any)
				if key, _ := fields["key"].(string); name == tolerations && key != "" {
					found = append(found, element)
				}
			}
		}
	}
	return found
}

package remedy

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

const tolerations = "tolerations"

// Tolerate is the remedy that lets an unschedulable pod onto the pool that it
// selects, or else onto one that its release's values name. Any other taint is
// there to keep it away.
func Tolerate(ctx context.Context, s *Search, at *Attempt) []edit.Edit {
	unplaced := func(a *Attempt) bool {
		return a.Left.Count(func(e tally.Entry) bool { return e.Stage == result.StageScheduler }) > 0
	}
	if !unplaced(at) {
		return nil
	}
	works := func(added []any, source string) []edit.Edit {
		e := s.tolerating(at, added, source)
		if a := s.Try(ctx, at, e); unplaced(a) || !a.Left.Within(at.Left) {
			return nil
		}
		return []edit.Edit{e}
	}
	for _, taints := range at.Pod.BlockingTaints() {
		var added []any
		for _, taint := range taints {
			added = append(added, tolerationOf(taint))
		}
		if edits := works(added, "the taint of the nodes that the pod selects"); edits != nil {
			return edits
		}
	}
	const source = "named in the release's values"
	added := namedTolerations(s.Pod.Values())
	best := works(added, source)
	for i := len(added) - 1; i >= 0 && best != nil; i-- {
		fewer := slices.Delete(slices.Clone(added), i, i+1)
		if edits := works(fewer, source); edits != nil {
			best, added = edits, fewer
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
func (s *Search) tolerating(at *Attempt, added []any, source string) edit.Edit {
	e := edit.Edit{Path: fieldpath.Keys("spec", tolerations), Source: source}
	e.Value = e.Get(s.Pod.Template())
	if i := slices.IndexFunc(at.Edits, e.SameField); i >= 0 {
		e = at.Edits[i]
		e.Source += ", and " + source
	}
	whole, _ := e.Value.([]any)
	earlier, _ := e.Added.([]any)
	e.Value, e.Added = slices.Concat(whole, added), slices.Concat(earlier, added)
	return e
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

package remedy

import (
	"context"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

const tolerations = "tolerations"

// Tolerate is the remedy that lets an unschedulable pod onto the pool that it
// selects, or onto one where its release or its operator runs, or else onto a
// cluster whose nodes all have one taint. Any other taint is there to keep it away.
func Tolerate(ctx context.Context, s *Search, at *Attempt) []edit.Edit {
	unplaced := func(a *Attempt) bool {
		return a.Left.Count(func(e tally.Entry) bool { return e.Stage == result.StageScheduler }) > 0
	}
	if !unplaced(at) {
		return nil
	}
	works := func(added []any, source string) []edit.Edit {
		e := s.tolerating(at, added, source)
		if a := s.Try(ctx, at, e); len(added) == 0 || unplaced(a) || !a.Left.Within(at.Left) {
			return nil
		}
		return []edit.Edit{e}
	}
	for _, taints := range at.Pod.BlockingTaints() {
		if edits := works(tolerationsOf(taints), "the taint of the nodes that the pod selects"); edits != nil {
			return edits
		}
	}
	// fewest is works with only those of the tolerations that it takes.
	fewest := func(added []any, source string) []edit.Edit {
		best := works(added, source)
		for i := len(added) - 1; i >= 0 && best != nil; i-- {
			fewer := slices.Delete(slices.Clone(added), i, i+1)
			if edits := works(fewer, source); edits != nil {
				best, added = edits, fewer
			}
		}
		return best
	}
	if edits := fewest(tolerationsIn(s.Pod.Values()), "named in the release's values"); edits != nil {
		return edits
	}
	if s.Pod.Spawned != nil && s.Pod.Spawned.Operator != nil {
		operator := s.Pod.Spawned.Operator
		if edits := fewest(tolerationsIn(operator.Object), "the operator's own, in "+operator.Ref().String()); edits != nil {
			return edits
		}
	}
	edits := works(tolerationsOf(at.Pod.SharedTaints()), "a guess: the taint that every node has")
	if edits != nil {
		edits[0].Guess, edits[0].Risk = true, "a taint that every node has may be there to keep the pod away"
	}
	return edits
}

func tolerationsOf(taints []corev1.Taint) (all []any) {
	for _, taint := range taints {
		toleration := map[string]any{"key": taint.Key, "operator": string(corev1.TolerationOpExists), "effect": string(taint.Effect)}
		if taint.Value != "" {
			toleration["operator"], toleration["value"] = string(corev1.TolerationOpEqual), taint.Value
		}
		all = append(all, toleration)
	}
	return all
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

// tolerationsIn lists the tolerations with a key anywhere in some values. A list
// that is not named after them is known by its elements.
func tolerationsIn(values map[string]any) (found []any) {
	fieldpath.Walk(nil, values, func(at fieldpath.Path, value any) {
		fields, _ := value.(map[string]any)
		if key, _ := fields["key"].(string); key == "" || len(at) < 2 || at[len(at)-1].Kind != fieldpath.ByIndex {
			return
		}
		list := strings.ToLower(at[len(at)-2].Key)
		if strings.Contains(list, "tolerat") || !strings.Contains(list, "taint") && (fields["effect"] != nil || fields["operator"] == string(corev1.TolerationOpEqual)) {
			found = append(found, value)
		}
	})
	return found
}

// withoutTolerated takes out of an edit the tolerations that add nothing to those
// that a pod has, and reports whether any is left.
func withoutTolerated(e *edit.Edit, old any) bool {
	had, _ := old.([]any)
	added, _ := e.Added.([]any)
	added = slices.DeleteFunc(added, func(toleration any) bool {
		return slices.ContainsFunc(had, func(wider any) bool { return covers(wider, toleration) })
	})
	e.Value, e.Added = slices.Concat(had, added), added
	return len(added) > 0
}

// covers reports whether one toleration tolerates every taint that another does.
func covers(wider, other any) bool {
	a, _ := wider.(map[string]any)
	b, _ := other.(map[string]any)
	anyOrSame := func(field string) bool {
		return a[field] == nil || a[field] == "" || reflect.DeepEqual(a[field], b[field])
	}
	const exists = string(corev1.TolerationOpExists)
	return anyOrSame("key") && anyOrSame("effect") && anyOrSame("tolerationSeconds") &&
		(a["operator"] == exists || b["operator"] != exists && reflect.DeepEqual(a["value"], b["value"]))
}

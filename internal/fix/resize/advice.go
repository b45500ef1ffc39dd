package resize

import (
	"context"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"podtailor.dev/podtailor/internal/advice"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// Advice is the remedy for the advice of some rules. It keeps each cure that
// breaks no rule of the cluster's.
func (o Options) Advice(rules []string) remedy.Remedy {
	return func(ctx context.Context, s *remedy.Search, at *remedy.Attempt) (edits []edit.Edit) {
		for _, f := range s.Pod.Result.Findings {
			if f.Stage != result.StageAdvice || f.Waived != "" || !slices.Contains(rules, f.Rule) {
				continue
			}
			var cure []edit.Edit
			for _, v := range f.Violations {
				cure = append(cure, o.cure(s, at, f, v)...)
			}
			for i := range cure {
				cure[i].Wanted = true
			}
			next := s.Try(ctx, at, cure...)
			if broken, breaks := at.Left.FirstNew(next.Findings); breaks {
				s.Obstacles = append(s.Obstacles, remedy.Obstacle{Reason: "the cure for " + f.Rule + " would bring a new finding: " + broken.Message})
			} else {
				at, edits = next, append(slices.DeleteFunc(edits, func(e edit.Edit) bool { return slices.ContainsFunc(cure, e.SameField) }), cure...)
			}
		}
		return edits
	}
}

func (o Options) cure(s *remedy.Search, at *remedy.Attempt, f result.Finding, v result.Violation) []edit.Edit {
	key, isSize := quantity.KeyAt(v.Field)
	if !isSize {
		return []edit.Edit{meantField(s, f, v)}
	}
	name := v.Container
	was, has := size.In(s.Pod.Admitted.Object.Object, name), size.In(at.Pod.Admitted.Object.Object, name)
	set := func(key quantity.Key, n size.Number) edit.Edit { return size.Edit(name, key, was, n, false) }
	if f.Rule == advice.UnusedValue || f.Rule == advice.DefaultsDropped {
		// An earlier remedy has chosen a size that meets the rules.
		if slices.ContainsFunc(at.Edits, set(key, size.Number{}).SameField) {
			return nil
		}
		n := advised(s.Pod, name)[key]
		if request := has[quantity.Request(key.Resource)]; f.Rule == advice.DefaultsDropped && request.Cmp(n.Value) > 0 && key.List == quantity.Limits {
			return nil // The user asks for more than the default limit.
		}
		return []edit.Edit{set(key, n)}
	}
	sources := size.Sources{Stated: o.known(s.Pod, name, has), Own: has}
	limit := quantity.Limit(key.Resource)
	if f.Rule == advice.HPAWithoutRequests {
		if _, filled := has[key]; filled {
			return nil
		}
		if n, ok := sources.Choose(key, nil); ok {
			return []edit.Edit{set(key, n)}
		}
		return nil
	}
	// A request rises to its limit, since a lower limit could harm the container.
	n, backed := sources.Stated[limit]
	if current, limited := has[limit]; limited && (!backed || n.Guess) {
		n = size.Number{Value: current, Source: "the container's limit"}
		return []edit.Edit{set(quantity.Request(key.Resource), n)}
	} else if !backed {
		n, _ = sources.Choose(limit, nil) // there is always a guess for CPU and memory
	}
	return []edit.Edit{set(quantity.Request(key.Resource), n), set(limit, n)}
}

// meantField sets a field of placement or security as the user's unused value has it.
func meantField(s *remedy.Search, f result.Finding, v result.Violation) edit.Edit {
	path, _ := fieldpath.Parse(v.Field) // advice printed it from one
	e := edit.Edit{Container: v.Container, Path: path, Value: v.Bound, Source: adviceSource(s.Pod, f, v.Container)}
	isLabel := path.HasPrefix(fieldpath.Keys("spec", "nodeSelector"))
	if decoded := any(nil); !isLabel && utiljson.Unmarshal([]byte(v.Bound), &decoded) == nil {
		e.Value = decoded
	}
	e.Old = e.Get(s.Pod.Template())
	if list, extends := e.Old.([]any); extends {
		added, _ := e.Value.([]any)
		e.Value, e.Added, e.Old = slices.Concat(list, added), added, nil
	}
	if slices.ContainsFunc(path, func(step fieldpath.Step) bool { return step.Key == "securityContext" }) {
		e.Risk = "the container has never run with this security context"
	}
	return e
}

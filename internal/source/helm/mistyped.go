package helm

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/limit"
)

// maxExperiments bounds the renders spent on one question.
const maxExperiments = 40

// Dropped is a value of the wrong type that a release is rendered without.
type Dropped struct {
	ValueRef
	Violation result.Violation
	// Objects are those that the value was meant for, as far as is known.
	Objects []result.Ref
}

// dropMistyped tries whether a render failed only over values of the wrong type.
// If so it takes them out of the release, and returns the render without them.
func (r *Release) dropMistyped(ctx context.Context, failure error) *rendering {
	if errors.Is(failure, limit.ErrExceeded) {
		return nil
	}
	candidates, values := r.findRepair(ctx, r.oddValues())
	// Each in turn is put back among the others repaired. It is at fault if the
	// render fails again.
	if len(candidates) == 0 {
		return nil
	}
	var atFault []oddValue
	for _, s := range candidates {
		restored := s.Path.Set(values, s.value)
		if _, err := r.remembered(ctx, restored); err == nil {
			values = restored
		} else {
			atFault = append(atFault, s)
		}
	}
	for _, s := range atFault {
		// A value that the chart requires stays, repaired.
		without := s.Path.Delete(values)
		if _, err := r.remembered(ctx, without); err == nil {
			values = without
		}
		r.Dropped = append(r.Dropped, s.Dropped)
	}
	r.Values = values
	out, _ := r.remembered(ctx, values)
	return out
}

// findRepair finds candidates whose repair lets the chart render. Repairing a sound
// one can break it, so after all of them it tries all but one, then one alone.
func (r *Release) findRepair(ctx context.Context, candidates []oddValue) ([]oddValue, map[string]any) {
	if len(candidates) == 0 || len(candidates) > maxExperiments {
		return nil, nil
	}
	trials := [][]oddValue{candidates}
	for i := range candidates {
		trials = append(trials, slices.Delete(slices.Clone(candidates), i, i+1), candidates[i:i+1])
	}
	for _, trial := range trials[:min(len(trials), maxExperiments)] {
		values := r.Values
		for _, s := range trial {
			values = s.repair(values)
		}
		if _, err := r.remembered(ctx, values); err == nil {
			return trial, values
		}
	}
	return nil, nil
}

type oddValue struct {
	Dropped
	value any
}

func (s oddValue) repair(values map[string]any) map[string]any {
	if s.Meant == nil {
		return s.Path.Delete(values)
	}
	return s.Path.Set(values, s.Meant)
}

// oddValues are the user's values that have another shape than the chart's
// defaults, or that spell a list or a map where the chart has no default.
func (r *Release) oddValues() []oddValue {
	chart, err := r.Source.assemble(r.Major, r.Values)
	if err != nil {
		return nil
	}
	defaults, err := r.Major.coalesce(chart, nil)
	if err != nil {
		return nil
	}
	var candidates []oddValue
	eachValue(r.Values, func(path fieldpath.Path, value any) {
		if value == nil || (len(candidates) > 0 && path.HasPrefix(candidates[len(candidates)-1].Path)) {
			return
		}
		needed, _ := path.Get(defaults)
		_, isText := value.(string)
		if manifest.Describe(value) == manifest.Describe(needed) || (!isStructured(needed) && (needed != nil || !isText)) {
			return
		}
		ref, _ := r.given.where(path)
		if needed == nil {
			needed = ref.Meant
		}
		if needed == nil {
			return
		}
		shown := value
		if ref.Meant != nil {
			shown = ""
		}
		if manifest.Describe(ref.Meant) != manifest.Describe(needed) {
			ref.Meant, ref.RepeatsKey = nil, false
		}
		ref.Path = path
		candidates = append(candidates, oddValue{Dropped{ValueRef: ref, Violation: result.Mistyped(result.TypeOf(shown), result.TypeOf(needed))}, value})
	})
	return candidates
}

// findAffected renders with what each dropped value meant, to see where it goes.
func (r *Release) findAffected(ctx context.Context) {
	for i, d := range r.Dropped[:min(len(r.Dropped), maxExperiments)] {
		if d.Meant == nil {
			continue
		}
		out, err := r.remembered(ctx, d.Path.Set(r.Values, d.Meant))
		if err != nil {
			continue
		}
		for _, object := range r.Objects {
			other := sameObjectIn(out.objects, object)
			if other != nil && !reflect.DeepEqual(other.Object["spec"], object.Object["spec"]) {
				r.Dropped[i].Objects = append(r.Dropped[i].Objects, object.Ref())
			}
		}
	}
}

// sameObjectIn finds an object in another render. Its namespace may have been filled in.
func sameObjectIn(objects []*manifest.Object, of *manifest.Object) *manifest.Object {
	i := slices.IndexFunc(objects, func(o *manifest.Object) bool {
		return o.GetKind() == of.GetKind() && o.Ref().Name == of.Ref().Name &&
			(o.GetNamespace() == "" || o.GetNamespace() == of.GetNamespace())
	})
	if i < 0 {
		return nil
	}
	return objects[i]
}

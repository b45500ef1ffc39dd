package setting

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/helm"
)

// clashes finds, without a render, the changes that want different things of
// one value.
func (s *search) clashes(live []*wantPart) map[*wantPart]*failure {
	faults := map[*wantPart]*failure{}
	byTarget := map[string][]*wantPart{}
	for _, c := range live {
		if _, inList := c.listOf(); !inList && !c.options[0].end.isPartial() {
			target := c.options[0].target().String()
			byTarget[target] = append(byTarget[target], c)
		}
	}
	for _, group := range byTarget {
		for _, c := range group {
			var shared []Want
			for _, other := range group {
				if !reflect.DeepEqual(c.value, other.value) {
					shared = append(shared, Want{Object: s.objects[other.object], Path: other.path, Value: c.value, Delete: c.value == nil})
				}
			}
			if len(shared) > 0 {
				faults[c] = sharing(c, shared)
			}
		}
	}
	return faults
}

func sharing(c *wantPart, shared []Want) *failure {
	reason := fmt.Sprintf("the value %s also controls %s of %s", c.options[0].value, shared[0].Path, shared[0].Object.Ref())
	return &failure{reason: reason, shared: shared}
}

// blame renders with the first options of the tried changes, and returns those
// that are at fault. Differences that are due to the other live changes do not
// count. It halves the changes only when the render does not tell.
func (s *search) blame(ctx context.Context, tried, live []*wantPart) map[*wantPart]*failure {
	edits := s.edits(tried)
	rendered, err := s.render(ctx, s.v.with(edits))
	refused, isRefused := errors.AsType[*helm.SchemaError](err)
	if isRefused {
		rendered, err = s.probe(ctx, s.v.with(edits))
	}
	if ctx.Err() != nil {
		return nil
	}
	var why *failure
	first := tried[0].options[0].value
	if err != nil {
		why = &failure{reason: fmt.Sprintf("the chart does not render with %s set: %v", first, err)}
	} else {
		faults, strays := s.judge(ctx, tried, live, rendered)
		switch {
		case len(faults) > 0:
			return faults
		case len(strays) > 0:
			why = s.sideEffects(tried[0], strays)
		case isRefused:
			if faults := s.required(tried, refused); len(faults) > 0 {
				return faults
			}
			why = schemaFailure(first, refused, edits)
		default:
			return nil
		}
	}
	left, right := halve(tried)
	faults := map[*wantPart]*failure{}
	if len(right) > 0 {
		maps.Copy(faults, s.blame(ctx, left, live))
		maps.Copy(faults, s.blame(ctx, right, live))
	}
	// Halves that work apart but not together: the first gives way.
	if len(faults) == 0 {
		for _, c := range left {
			faults[c] = why
		}
	}
	return faults
}

// halve never parts the changes that go through one value.
func halve(changes []*wantPart) (left, right []*wantPart) {
	var links []*link
	for _, c := range changes {
		if !slices.Contains(links, c.options[0].link) {
			links = append(links, c.options[0].link)
		}
	}
	for _, c := range changes {
		if slices.Index(links, c.options[0].link) < (len(links)+1)/2 {
			left = append(left, c)
		} else {
			right = append(right, c)
		}
	}
	return left, right
}

// required blames the changes that remove what the schema requires.
func (s *search) required(tried []*wantPart, refused *helm.SchemaError) map[*wantPart]*failure {
	faults := map[*wantPart]*failure{}
	for _, c := range tried {
		target := c.options[0].target()
		if c.value == nil && slices.ContainsFunc(refused.Required, func(r helm.Required) bool { return r.Value.HasPrefix(target) }) {
			ofWant := slices.DeleteFunc(slices.Clone(tried), func(other *wantPart) bool { return other.want != c.want })
			faults[c] = schemaFailure(target, refused, s.edits(ofWant))
		}
	}
	return faults
}

func schemaFailure(value fieldpath.Path, refused *helm.SchemaError, edits []ValueEdit) *failure {
	return &failure{reason: fmt.Sprintf("the chart's schema refuses the change to %s", value), err: refused, edits: edits}
}

// judge compares a render with the goal. It returns the changes that it shows to
// be at fault, and the differences that it cannot lay at any one's door.
func (s *search) judge(ctx context.Context, tried, live []*wantPart, rendered []*manifest.Object) (map[*wantPart]*failure, []difference) {
	goal := s.goal(tried)
	twins, added := pair(s.objects, rendered)
	faults := map[*wantPart]*failure{}
	for _, c := range live {
		if twins[c.object] != nil {
			goal[c.object] = goal[c.object].Holding(open(goal[c.object].Object, c.path))
			twins[c.object] = twins[c.object].Holding(open(twins[c.object].Object, c.path))
		}
	}
	for _, c := range tried {
		if twin := twins[c.object]; twin != nil && !c.met(open(s.objects[c.object].Object, c.path), goal[c.object].Object, twin.Object) {
			faults[c] = &failure{reason: fmt.Sprintf("the chart does not pass %s on to %s of %s", c.options[0].target(), c.path, twin.Ref())}
		}
	}
	abandonTogether(tried, faults)
	after := slices.DeleteFunc(append(twins, added...), func(o *manifest.Object) bool { return o == nil })
	strays := slices.DeleteFunc(differences(goal, after), func(d difference) bool {
		object := slices.Index(goal, d.before)
		return d.after != nil && slices.ContainsFunc(live, func(c *wantPart) bool { return c.object == object && c.accountsFor(d) })
	})
	strays = s.withoutNoise(ctx, strays)
	var unexplained []difference
	caused := map[*wantPart][]difference{}
	for _, d := range strays {
		at, explained := location{slices.Index(goal, d.before), d.path}, false
		if at.object >= 0 {
			d.before = s.objects[at.object]
		}
		for _, c := range tried {
			if slices.ContainsFunc(c.options[0].ends[at.object], func(e end) bool { return at.within(e.location) }) {
				caused[c], explained = append(caused[c], d), true
			}
		}
		if !explained {
			unexplained = append(unexplained, d)
		}
	}
	for c, found := range caused {
		if faults[c] == nil {
			faults[c] = s.sideEffects(c, found)
		}
	}
	return faults, unexplained
}

// accountsFor reports whether a difference from the goal is the change's own
// business: met judges its place, and an empty parent may stay or go.
func (c *wantPart) accountsFor(d difference) bool {
	wanted, _ := d.path.Get(d.before.Object)
	got, _ := d.path.Get(d.after.Object)
	if list, ok := c.listOf(); ok && d.path.HasPrefix(list) {
		wantedList, _ := list.Get(d.before.Object)
		if gotList, _ := list.Get(d.after.Object); sameElements(wantedList, gotList) {
			return true
		}
	}
	return d.path.HasPrefix(c.path) || c.path.HasPrefix(d.path) && isHollow(wanted) && isHollow(got)
}

// sideEffects words what else a change does. When that is only the same field
// in other places, or a copy of an image's name, the caller may want those too.
func (s *search) sideEffects(c *wantPart, found []difference) *failure {
	own := fieldOf(c.path)
	var shared []Want
	for _, d := range found {
		if d.before == nil || d.after == nil || fieldOf(d.path) != own && !c.isCopiedBy(d) ||
			sameObject(s.objects[c.object], d.before) && d.path.HasPrefix(c.options[0].end.path) {
			return &failure{reason: fmt.Sprintf("with %s set, %s too", c.options[0].value, d)}
		}
		value, present := d.path.Get(d.after.Object)
		shared = append(shared, Want{Object: d.before, Path: d.path, Value: value, Delete: !present})
	}
	return sharing(c, shared)
}

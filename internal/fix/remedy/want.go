package remedy

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/quantity"
)

// Want is the remedy that does to a pod what the wanted profiles would, except
// where the deployed ones have that effect already.
func Want(wanted, deployed []*profile.Profile) Remedy {
	return func(_ context.Context, s *Search, _ *Attempt) []edit.Edit {
		wanted := s.selecting(wanted)
		if s.Selected = len(wanted) > 0; !s.Selected {
			return nil
		}
		var names []string
		for _, p := range wanted {
			names = append(names, p.Ref.Name)
		}
		options := profile.Options{Template: true, LimitRanges: s.Pod.LimitRanges()}
		// Annotations are left out, since by them a pod asks for resources itself.
		written := fieldpath.Keys("metadata", "annotations").Delete(s.Pod.Written())
		applied := profile.Apply(written, wanted, options)
		for _, warning := range applied.Warnings {
			s.Obstacles = append(s.Obstacles, Obstacle{Reason: warning.Message})
		}
		has := profile.Apply(written, s.selecting(deployed), options).Pod
		needs := profile.Apply(has, wanted, options).Pod
		edits := slices.DeleteFunc(s.between(written, applied.Pod), func(e edit.Edit) bool {
			e.Path = e.Field()
			return reflect.DeepEqual(e.Get(has), e.Get(needs))
		})
		for i := range edits {
			edits[i].Source, edits[i].Wanted = "the wanted profile "+strings.Join(names, ", "), true
		}
		return edits
	}
}

// between lists the edits that turn one template into another.
func (s *Search) between(old, wanted map[string]any) (edits []edit.Edit) {
	for _, name := range []string{"tolerations", "nodeSelector", "affinity", "topologySpreadConstraints"} {
		if e := (edit.Edit{Path: fieldpath.Keys("spec", name)}); !reflect.DeepEqual(e.Get(old), e.Get(wanted)) {
			e.Value, e.Added = e.Get(wanted), addedTo(e.Get(old), e.Get(wanted))
			edits = append(edits, e)
		}
	}
	for _, c := range s.Pod.Result.Containers {
		had, has := size.In(old, c.Name), size.In(wanted, c.Name)
		both := maps.Clone(had)
		maps.Copy(both, has)
		for _, key := range quantity.Keys(both) {
			was, existed := had[key]
			if is, stays := has[key]; existed != stays || !is.Equal(was) {
				edits = append(edits, size.Edit(c.Name, key, size.Of(c.Resources), size.Number{Value: is}, !stays))
			}
		}
	}
	return edits
}

// selecting returns the profiles that select the pod. One that names no
// namespace is meant for every pod of the inputs.
func (s *Search) selecting(profiles []*profile.Profile) []*profile.Profile {
	ns := s.Pod.Admitted.Namespace
	placed := make([]*profile.Profile, len(profiles))
	for i, p := range profiles {
		placed[i] = p.InNamespace(ns.Name)
	}
	pod := s.Pod.Admitted.Object.Object
	selected, _ := profile.NewSet(placed).Select(pod, profile.OwnerKinds(pod), profile.Namespace{Name: ns.Name, Labels: ns.Labels, Known: ns.Known})
	return selected
}

// addedTo is the part of a placement field that is new.
func addedTo(old, value any) any {
	switch value := value.(type) {
	case []any:
		had, _ := old.([]any)
		return slices.DeleteFunc(slices.Clone(value), func(element any) bool {
			return slices.ContainsFunc(had, func(other any) bool { return reflect.DeepEqual(element, other) })
		})
	case map[string]any:
		had, _ := old.(map[string]any)
		added := map[string]any{}
		for key, child := range value {
			if !reflect.DeepEqual(had[key], child) {
				added[key] = addedTo(had[key], child)
			}
		}
		return added
	}
	return value
}

package remedy

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// Want is the remedy that does to a pod what the wanted profiles would, except
// where the deployed ones have that effect already.
func Want(wanted, deployed []*profile.Profile) Remedy {
	return func(ctx context.Context, s *Search, at *Attempt) []edit.Edit {
		wanted := s.selecting(wanted)
		if s.Selected = len(wanted) > 0; !s.Selected {
			return nil
		}
		var names []string
		for _, p := range wanted {
			names = append(names, p.Ref.Name)
		}
		options := profile.Options{Template: true, LimitRanges: s.Pod.LimitRanges()}
		written := withoutOwnAnnotations(s.Pod.Written())
		applied := profile.Apply(written, wanted, options)
		for _, warning := range applied.Warnings {
			s.Obstacles = append(s.Obstacles, Obstacle{Reason: warning.Message})
		}
		has := profile.Apply(written, s.selecting(deployed), options).Pod
		needs := profile.Apply(has, wanted, options).Pod
		edits := slices.DeleteFunc(s.between(written, withoutOwnAnnotations(applied.Pod)), func(e edit.Edit) bool {
			if e.Container != "" {
				e.Path = e.Field()
			}
			return reflect.DeepEqual(e.Get(has), e.Get(needs))
		})
		for i := range edits {
			edits[i].Source, edits[i].Wanted = "the wanted profile "+strings.Join(names, ", "), true
		}
		return s.withoutEscapes(ctx, at, edits)
	}
}

// withoutOwnAnnotations drops those by which a pod asks podtailor for resources
// itself, and the record of a profile's changes.
func withoutOwnAnnotations(pod map[string]any) map[string]any {
	at := fieldpath.Keys("metadata", "annotations")
	value, _ := at.Get(pod)
	annotations, _ := value.(map[string]any)
	for key := range annotations {
		if strings.Contains(key, v1alpha1.Group+"/") {
			pod = at.Key(key).Delete(pod)
		}
	}
	return pod
}

// leaves lists an edit for each scalar or list that differs within one field.
func leaves(field edit.Edit, old, wanted map[string]any) (edits []edit.Edit) {
	for _, below := range fieldpath.Changed(field.Get(old), field.Get(wanted)) {
		if i := slices.IndexFunc(below, func(s fieldpath.Step) bool { return s.Kind != fieldpath.ByKey }); i >= 0 {
			below = below[:i]
		}
		e := edit.Edit{Container: field.Container, Path: field.Path.Join(below)}
		e.Value, e.Old = e.Get(wanted), e.Get(old)
		if _, isList := e.Value.([]any); isList {
			e.Added, e.Old = addedTo(e.Old, e.Value), nil
		}
		if kind := result.TypeOf(e.Value); kind != result.TypeNull && kind != result.TypeObject && !slices.ContainsFunc(edits, e.SameField) {
			edits = append(edits, e)
		}
	}
	return edits
}

// between lists the edits that turn one template into another.
func (s *Search) between(old, wanted map[string]any) (edits []edit.Edit) {
	for _, name := range []string{"tolerations", "nodeSelector", "affinity", "topologySpreadConstraints"} {
		if e := (edit.Edit{Path: fieldpath.Keys("spec", name)}); !reflect.DeepEqual(e.Get(old), e.Get(wanted)) {
			e.Value, e.Added = e.Get(wanted), addedTo(e.Get(old), e.Get(wanted))
			if name != tolerations || withoutTolerated(&e, e.Get(old)) {
				edits = append(edits, e)
			}
		}
	}
	for _, field := range [][]string{{"spec", "securityContext"}, {"spec", "imagePullSecrets"}, {"metadata", "labels"}, {"metadata", "annotations"}} {
		edits = append(edits, leaves(edit.Edit{Path: fieldpath.Keys(field...)}, old, wanted)...)
	}
	for _, c := range s.Pod.Result.Containers {
		for _, field := range []string{"image", "securityContext"} {
			edits = append(edits, leaves(edit.Edit{Container: c.Name, Path: fieldpath.Keys(field)}, old, wanted)...)
		}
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

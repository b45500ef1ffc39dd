package search

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
)

// want adds to the empty change what the wanted profiles would do to the pod.
func (s *search) want(change Change, o Options, answer *Answer) Change {
	wanted := s.selecting(o.Want)
	if answer.Selected = len(wanted) > 0; !answer.Selected {
		return change
	}
	var names []string
	for _, p := range wanted {
		names = append(names, p.Ref.Name)
	}
	source := "the wanted profile " + strings.Join(names, ", ")
	options := profile.Options{Template: true}
	for _, r := range s.ranges {
		options.LimitRanges = append(options.LimitRanges, r.LimitRange)
	}
	written := s.withInjected(change)
	applied := profile.Apply(written, wanted, options)
	for _, warning := range applied.Warnings {
		answer.Obstacles = append(answer.Obstacles, warning.Message)
	}
	deployed := profile.Apply(written, s.selecting(o.Deployed), options).Pod
	both := profile.Apply(deployed, wanted, options).Pod
	missing := func(at fieldpath.Path) bool {
		has, _ := at.Get(deployed)
		needs, _ := at.Get(both)
		return !reflect.DeepEqual(has, needs)
	}

	change = change.each(func(c *Container) {
		if !missing(c.Path) {
			return
		}
		container, _ := c.Path.Get(applied.Pod)
		after := size.In(container)
		for key := range c.Own {
			if _, stays := after[key]; !stays {
				c.Amounts[key] = Amount{Number: size.Number{Source: source}, Remove: true, wanted: true}
			}
		}
		for key, q := range after {
			if own, has := c.Own[key]; !has || !own.Equal(q) {
				c.Amounts[key] = Amount{Number: size.Number{Value: q, Source: source}, wanted: true}
			}
		}
	})
	for _, name := range []string{tolerations, "nodeSelector", "affinity", "topologySpreadConstraints"} {
		if at := fieldpath.Keys("spec", name); missing(at) {
			old, _ := at.Get(written)
			value, _ := at.Get(applied.Pod)
			change.Fields = append(change.Fields, Field{Name: name, Value: value, Added: addedTo(old, value), Source: source, Wanted: true})
		}
	}
	return change
}

// selecting returns the profiles that select the pod. One that names no
// namespace is meant for every pod of the inputs.
func (s *search) selecting(profiles []*profile.Profile) []*profile.Profile {
	ns := s.pod.Admitted.Namespace
	placed := make([]*profile.Profile, len(profiles))
	for i, p := range profiles {
		placed[i] = p.InNamespace(ns.Name)
	}
	pod := s.pod.Admitted.Object.Object
	selected, _ := profile.NewSet(placed).Select(pod, profile.OwnerKinds(pod), profile.Namespace{Name: ns.Name, Labels: ns.Labels, Known: ns.Known})
	return selected
}

// withInjected is the template with the containers that admission adds, and
// without the annotations by which a pod asks for resources itself.
func (s *search) withInjected(change Change) map[string]any {
	pod := fieldpath.Keys("metadata", "annotations").Delete(s.pod.Template())
	for _, c := range change.Containers {
		if !c.Injected {
			continue
		}
		pod = c.Path.Key("name").Set(pod, c.Name)
		if c.role == result.Sidecar {
			pod = c.Path.Key("restartPolicy").Set(pod, string(corev1.ContainerRestartPolicyAlways))
		}
		for key, q := range c.Own {
			pod = c.Path.Join(key.Path()).Set(pod, size.Spell(q))
		}
	}
	return pod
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

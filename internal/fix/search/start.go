package search

import (
	"cmp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/result"
)

// unchanged is the empty change: each container with what it has, and where
// its numbers would come from.
func (s *search) unchanged(o Options) Change {
	var change Change
	for admitted, role := range result.Containers(&s.pod.Admitted.Pod.Spec) {
		name := admitted.Name
		if name == "" || slices.ContainsFunc(change.Containers, func(c Container) bool { return c.Name == name }) {
			continue // validation refuses it, and no path names it
		}
		c := Container{
			Name: name, Path: fieldpath.Keys("spec", "initContainers").Named(name),
			Admitted: size.Of(admitted.Resources), Amounts: map[size.Key]Amount{}, role: role,
		}
		if role == result.Regular {
			c.Path = fieldpath.Keys("spec", "containers").Named(name)
		}
		written, inTemplate := c.Path.Get(s.pod.Template())
		if c.Own, c.Injected = size.In(written), !inTemplate; c.Injected {
			c.Own = s.injectedWith(&c)
		}
		c.sources = size.Sources{Stated: o.Sizes.For(name), Own: c.Own, Namespace: s.namespaceDefaults(), Producer: map[size.Key]size.Number{}, Guesses: o.Guesses, CopyToken: o.copyToken}
		for key, q := range size.Of(s.pod.Settings(name).Defaults(name)) {
			c.sources.Producer[key] = size.Number{Value: q, Source: "the default of " + cmp.Or(s.pod.Admitted.AddedBy[name], s.pod.Result.MadeBy)}
		}
		change.Containers = append(change.Containers, c)
	}
	return change
}

// injectedWith is what a container has when it is added, before any defaults.
func (s *search) injectedWith(c *Container) size.Set {
	for _, injector := range s.pod.Cluster.Catalogue.Injectors() {
		if injector.Name != s.pod.Admitted.AddedBy[c.Name] {
			continue
		}
		if added, ok := c.Path.Get(injector.Inject(s.pod.Submitted, s.pod.Admitted.Namespace).Object); ok {
			return size.In(added)
		}
	}
	own := size.Set{}
	for key, q := range c.Admitted {
		if by := changedBy(s.pod.Result.Changes, c, key); !strings.HasPrefix(by, "LimitRange ") {
			own[key] = q
		}
	}
	return own
}

// changedBy names the last mutator that wrote one key of a container.
func changedBy(changes []result.Change, c *Container, key size.Key) string {
	field := c.Path.Join(key.Path()).String()
	for _, change := range slices.Backward(changes) {
		if slices.ContainsFunc(change.Fields, func(f string) bool { return strings.HasSuffix(f, field) }) {
			return change.By
		}
	}
	return ""
}

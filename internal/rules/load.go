package rules

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/workspace"
)

// Loader reads rules from files and directories.
type Loader struct {
	// What is the word for them in errors.
	What string
	// Namespace is for the objects that name none.
	Namespace string
	// Serves, when set, tells objects that hold no rule and are of use all the same.
	Serves func(objects *Set) bool
	// Build, when set, gives the objects of a kustomization, and the files that it read.
	Build func(kustomization string) (objects []*manifest.Object, read []string, err error)
	// Validate, when set, refuses an object that a person wrote and a server would refuse.
	Validate func(*manifest.Object) error
}

// Load is that of a Loader with no more than a namespace.
func Load(files *workspace.Files, paths []string, namespace string) (*Set, error) {
	return LoadAs("rules", files, paths, namespace)
}

// LoadAs is Load for files that errors should call something other than rules.
func LoadAs(what string, files *workspace.Files, paths []string, namespace string) (*Set, error) {
	return Loader{What: what, Namespace: namespace}.Load(files, paths)
}

// Load fails for a path that holds no rule, since a check against nothing would pass.
func (l Loader) Load(files *workspace.Files, paths []string) (*Set, error) {
	r := reader{Loader: l, files: files}
	byPath := make([][]*manifest.Object, len(paths))
	for i, path := range paths {
		var err error
		if byPath[i], err = r.path(path); err != nil {
			return nil, err
		}
	}
	objects := slices.Concat(byPath...)
	objects = New(objects...).Place(objects, l.Namespace)
	set, err := Of(objects)
	if err != nil {
		return nil, err
	}
	if set.Warnings, err = l.checkSlips(set, objects); err != nil {
		return nil, err
	}
	set.Skipped, set.Notes = r.skipped, slices.Concat(r.notes, Replacements(objects))
	for i, path := range paths {
		if !slices.ContainsFunc(byPath[i], set.bearsOnPods) && (l.Serves == nil || !l.Serves(New(byPath[i]...))) {
			return nil, fmt.Errorf("read %s %q: it holds no rule, such as a Namespace, ResourceQuota, LimitRange, Node, policy or profile", l.What, path)
		}
	}
	return set, nil
}

// bearsOnPods reports whether an object is a rule or serves one.
func (s *Set) bearsOnPods(o *manifest.Object) bool {
	kind := o.GroupVersionKind().GroupKind()
	return IsRule(kind) || s.isParameter(kind) ||
		slices.Contains([]string{"ConfigMap", "Secret", "ServiceAccount", "VerticalPodAutoscaler.autoscaling.k8s.io", "CustomResourceDefinition.apiextensions.k8s.io",
			"StorageClass.storage.k8s.io", "SecurityContextConstraints.security.openshift.io"}, kind.String())
}

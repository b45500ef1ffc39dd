package result

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Blamed lists the containers that a finding of the pod holds against it: those
// that it names, else all, when it is about resources.
func (p *Pod) Blamed(f *Finding) []Container {
	if f.Severity != Error || f.Waived != "" || !f.About("resources") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Containers), func(c Container) bool {
		return len(f.Containers) > 0 && !slices.Contains(f.Containers, c.Name)
	})
}

// Blames reports whether any finding is held against a container's resources.
func (p *Pod) Blames() bool {
	return slices.ContainsFunc(p.Findings, func(f Finding) bool { return len(p.Blamed(&f)) > 0 })
}

// Containers visits a pod's containers, init containers first, with their roles.
func Containers(spec *corev1.PodSpec) iter.Seq2[*corev1.Container, Role] {
	return func(yield func(*corev1.Container, Role) bool) {
		for i := range spec.InitContainers {
			c, role := &spec.InitContainers[i], Init
			if c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways {
				role = Sidecar
			}
			if !yield(c, role) {
				return
			}
		}
		for i := range spec.Containers {
			if !yield(&spec.Containers[i], Regular) {
				return
			}
		}
	}
}

// Path is the container's place in its pod.
func (c Container) Path() fieldpath.Path {
	if c.Role == Regular {
		return fieldpath.Keys("spec", "containers").Named(c.Name)
	}
	return fieldpath.Keys("spec", "initContainers").Named(c.Name)
}

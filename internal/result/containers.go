package result

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Blames reports whether an error of the pod names any of its containers.
func (p *Pod) Blames() bool {
	return slices.ContainsFunc(p.Findings, func(f Finding) bool { return f.Severity == Error && len(f.Containers) > 0 })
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

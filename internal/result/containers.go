package result

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
)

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

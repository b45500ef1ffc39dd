package profile

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Exempt reports whether the webhook leaves a pod alone however it is
// configured: in kube-system, or as the mirror of a static pod, which the
// kubelet runs from its own file.
func Exempt(pod map[string]any, namespace string) bool {
	_, mirror := mapAt(pod, "metadata", "annotations")[corev1.MirrorPodAnnotationKey]
	return mirror || namespace == metav1.NamespaceSystem
}

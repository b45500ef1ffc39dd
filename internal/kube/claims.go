package kube

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/manifest"
)

// Claims returns the volume claims that a decoded StatefulSet's controller
// creates before its first pod, and nothing for any other object.
func Claims(object *unstructured.Unstructured) []*corev1.PersistentVolumeClaim {
	var set appsv1.StatefulSet
	if object.GroupVersionKind() != appsv1.SchemeGroupVersion.WithKind("StatefulSet") ||
		manifest.Convert(object.Object, &set) != nil {
		return nil
	}
	var claims []*corev1.PersistentVolumeClaim
	for _, claim := range set.Spec.VolumeClaimTemplates {
		claim.Name, claim.Namespace = claim.Name+"-"+set.Name+"-0", set.Namespace
		claims = append(claims, &claim)
	}
	return claims
}

package predict

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/manifest"
)

// StatefulClaims returns the volume claims that a decoded StatefulSet's controller
// creates before its first pod, by the name of their template. Any other object has none.
func StatefulClaims(object *unstructured.Unstructured) map[string]*corev1.PersistentVolumeClaim {
	var set appsv1.StatefulSet
	if object.GroupVersionKind() != appsv1.SchemeGroupVersion.WithKind("StatefulSet") {
		return nil
	}
	if templates, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "volumeClaimTemplates"); templates == nil || manifest.Convert(object.Object, &set) != nil {
		return nil
	}
	first := 0
	if set.Spec.Ordinals != nil {
		first = int(set.Spec.Ordinals.Start)
	}
	claims := map[string]*corev1.PersistentVolumeClaim{}
	for _, claim := range set.Spec.VolumeClaimTemplates {
		claims[claim.Name] = &claim
		claim.Name, claim.Namespace = claim.Name+"-"+set.Name+"-"+strconv.Itoa(first), set.Namespace
		if set.Spec.Selector != nil {
			claim.Labels = labels.Merge(claim.Labels, set.Spec.Selector.MatchLabels)
		}
	}
	return claims
}

// EphemeralClaim returns the claim that a controller makes for a pod's volume, or nil.
func EphemeralClaim(pod *corev1.Pod, volume corev1.Volume) *corev1.PersistentVolumeClaim {
	if volume.Ephemeral == nil || volume.Ephemeral.VolumeClaimTemplate == nil {
		return nil
	}
	template := volume.Ephemeral.VolumeClaimTemplate
	return &corev1.PersistentVolumeClaim{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: pod.Name + "-" + volume.Name, Namespace: pod.Namespace, Labels: template.Labels, Annotations: template.Annotations,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(pod, corev1.SchemeGroupVersion.WithKind("Pod"))},
	}}
}

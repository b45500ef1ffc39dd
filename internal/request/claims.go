package request

import corev1 "k8s.io/api/core/v1"

// EphemeralClaims returns the claims that a controller makes for a pod's
// ephemeral volumes. The pod waits for them, however long.
func (r *Request) EphemeralClaims() []*corev1.PersistentVolumeClaim {
	if r.Pod == nil {
		return nil
	}
	var claims []*corev1.PersistentVolumeClaim
	for _, volume := range r.Pod.Spec.Volumes {
		if volume.Ephemeral == nil || volume.Ephemeral.VolumeClaimTemplate == nil {
			continue
		}
		template := volume.Ephemeral.VolumeClaimTemplate
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		claim.Name, claim.Namespace = r.Pod.Name+"-"+volume.Name, r.Namespace.Name
		claims = append(claims, claim)
	}
	return claims
}

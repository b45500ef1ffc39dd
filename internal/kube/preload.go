package kube

import (
	appsv1 "k8s.io/api/apps/v1"

	"podtailor.dev/podtailor/internal/manifest"
)

// Preload builds the JSON encoders of a pod's types, which would take much of
// the time for the first pod. It is worth running while a chart renders.
func Preload() {
	_ = manifest.Convert(&appsv1.Deployment{}, &appsv1.Deployment{}) // API types always convert
}

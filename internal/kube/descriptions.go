package kube

import (
	"k8s.io/apimachinery/pkg/runtime"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// WithoutDescriptions returns a CRD without the prose that is most of its size.
func WithoutDescriptions(crd *manifest.Object) *manifest.Object {
	content := runtime.DeepCopyJSON(crd.Object)
	fieldpath.EachMap(content["spec"], func(fields map[string]any) {
		// Only a schema has a type; a map of properties may have one named description.
		if _, isSchema := fields["type"].(string); isSchema {
			delete(fields, "description")
		}
	})
	return crd.Holding(content)
}

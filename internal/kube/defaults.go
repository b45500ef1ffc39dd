package kube

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"podtailor.dev/podtailor/internal/manifest"
)

// Stored fills into with an object of the core, apps or batch group as a server
// would store it, defaults included.
func Stored(o *manifest.Object, into runtime.Object) error {
	if err := o.Decode(into); err != nil {
		return err
	}
	legacyscheme.Scheme.Default(into)
	return nil
}

// Defaulted is Stored for an object of any kind. It returns one of another group,
// or a faulty one, as it is.
func Defaulted(o *manifest.Object) map[string]any {
	var content map[string]any
	typed, err := legacyscheme.Scheme.New(o.GroupVersionKind())
	if err != nil || Stored(o, typed) != nil || manifest.Convert(typed, &content) != nil {
		return o.Object
	}
	return content
}

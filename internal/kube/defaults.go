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

package inputs

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/admissionregistration/install" // registers defaults
	_ "k8s.io/kubernetes/pkg/apis/autoscaling/install"           // likewise
	_ "k8s.io/kubernetes/pkg/apis/networking/install"            // likewise
	_ "k8s.io/kubernetes/pkg/apis/rbac/install"                  // likewise
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"            // likewise
	_ "k8s.io/kubernetes/pkg/apis/storage/install"               // likewise

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
)

// withDefaults returns an object of a built-in kind as a server would store it,
// and any other as it is.
func withDefaults(object *manifest.Object) (*manifest.Object, error) {
	kind := object.GroupVersionKind()
	// A Secret's one default is not worth decoding its values, which kubectl
	// replaces by stars.
	if kind.Group == "" && kind.Kind == "Secret" {
		if object.Object["type"] != nil {
			return object, nil
		}
		return object.With(fieldpath.Keys("type"), string(corev1.SecretTypeOpaque)), nil
	}
	if !legacyscheme.Scheme.Recognizes(kind) {
		return object, nil
	}
	typed, err := legacyscheme.Scheme.New(kind)
	if err != nil {
		return nil, err
	}
	if err := kube.Stored(object, typed); err != nil {
		return nil, err
	}
	// Storing converts, which fills in aliases such as serviceAccount.
	if internal, err := legacyscheme.Scheme.ConvertToVersion(typed, runtime.InternalGroupVersioner); err == nil {
		if typed, err = legacyscheme.Scheme.ConvertToVersion(internal, kind.GroupVersion()); err != nil {
			return nil, object.Errorf(nil, "%w", err)
		}
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return nil, object.Errorf(nil, "%w", err)
	}
	// A field that is newer than the embedded types must not hide a difference.
	_, unknown := manifest.Conform(object.Object, typed)
	for _, field := range unknown {
		content = field.Path.Set(content, field.Value)
	}
	return object.Holding(content), nil
}

package policy

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	v1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
)

// kinds is what a server's discovery would say, as far as the rules tell. It
// reads them only when asked.
type kinds struct {
	set *rules.Set
	// server only decodes custom resources, so its version does not matter.
	server     *kube.Server
	interfaces func() admission.ObjectInterfaces
}

func newKinds(set *rules.Set) *kinds {
	k := &kinds{set: set, server: kube.NewServer(set, kube.Version{})}
	k.interfaces = sync.OnceValue(k.newInterfaces)
	return k
}

// defined gives a field of the spec of a kind's CRD, or nil.
func (k *kinds) defined(kind schema.GroupKind, path fieldpath.Path) any {
	value, _ := specPath.Join(path).Get(k.set.Definition(kind))
	return value
}

// newInterfaces registers the served versions of each custom kind as
// equivalent. The built-in kinds that own pods have one served version.
func (k *kinds) newInterfaces() admission.ObjectInterfaces {
	equivalents := runtime.NewEquivalentResourceRegistry()
	for kind := range k.set.CustomKinds() {
		plural, _ := k.defined(kind, fieldpath.Keys("names", "plural")).(string)
		versions, _ := k.defined(kind, fieldpath.Keys("versions")).([]any)
		for _, version := range versions {
			fields, _ := version.(map[string]any)
			if name, _ := fields["name"].(string); fields["served"] == true {
				equivalents.RegisterKindFor(schema.GroupVersionResource{Group: kind.Group, Version: name, Resource: plural}, "", kind.WithVersion(name))
			}
		}
	}
	scheme := legacyscheme.Scheme
	return &admission.RuntimeObjectInterfaces{
		ObjectCreater: scheme, ObjectTyper: scheme, ObjectDefaulter: scheme, ObjectConvertor: scheme,
		EquivalentResourceMapper: equivalents,
	}
}

// convert gives an object in the version that a policy matched.
func (k *kinds) convert(object *unstructured.Unstructured, to schema.GroupVersionKind) (*unstructured.Unstructured, error) {
	if object.GroupVersionKind() == to {
		return object, nil
	}
	if k.defined(to.GroupKind(), fieldpath.Keys("conversion", "strategy")) == string(apiextensionsv1.WebhookConverter) {
		return nil, fmt.Errorf("only a webhook can convert this %s to %s", to.Kind, to.Version)
	}
	converted := object.DeepCopy()
	converted.SetGroupVersionKind(to)
	return converted, nil
}

// scope is that of a kind of parameter. Without a definition, the kind is
// cluster-scoped when the rules hold such objects and nothing names a namespace.
func (k *kinds) scope(kind schema.GroupKind, ref *v1.ParamRef) meta.RESTScope {
	objects := k.set.OfKind(kind.Group, kind.Kind)
	clusterScoped := ref.Namespace == "" && len(objects) > 0 &&
		!slices.ContainsFunc(objects, func(o *manifest.Object) bool { return o.GetNamespace() != "" })
	if scope := k.defined(kind, fieldpath.Keys("scope")); scope != nil {
		clusterScoped = scope == string(apiextensionsv1.ClusterScoped)
	}
	if clusterScoped {
		return meta.RESTScopeRoot
	}
	return meta.RESTScopeNamespace
}

// asStored returns a copy of a parameter with its defaults.
func (k *kinds) asStored(source *manifest.Object) (*unstructured.Unstructured, error) {
	typed, err := legacyscheme.Scheme.New(source.GroupVersionKind())
	if err != nil {
		// A parameter that breaks its CRD is used as far as it can be read.
		decoded, _ := k.server.Decode(admit.Request{}, source.Object, false)
		return decoded.Object.DeepCopy(), nil
	}
	if err := kube.Stored(source, typed); err != nil {
		return nil, err
	}
	if secret, ok := typed.(*corev1.Secret); ok && len(secret.StringData) > 0 {
		data := map[string][]byte{}
		maps.Copy(data, secret.Data)
		for key, value := range secret.StringData {
			data[key] = []byte(value)
		}
		secret.Data, secret.StringData = data, nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	return &unstructured.Unstructured{Object: content}, err
}

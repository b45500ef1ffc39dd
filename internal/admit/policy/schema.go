package policy

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"  // defaults of workloads
	_ "k8s.io/kubernetes/pkg/apis/batch/install" // defaults of jobs
	_ "k8s.io/kubernetes/pkg/apis/core/install"  // defaults of pods

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// asTyped gives a built-in object as its Go type, defaulted. A server patches
// it in that form, which makes a patch with an unknown field an error.
func asTyped(object runtime.Object) (runtime.Object, error) {
	kind := object.GetObjectKind().GroupVersionKind()
	if !legacyscheme.Scheme.Recognizes(kind) {
		return object, nil
	}
	typed, err := legacyscheme.Scheme.ConvertToVersion(object, kind.GroupVersion())
	if err != nil {
		return nil, err
	}
	legacyscheme.Scheme.Default(typed)
	return typed, nil
}

// typeConverter returns the schema by which an ApplyConfiguration merges, and
// what had to be assumed for it.
func (k *kinds) typeConverter(kind schema.GroupVersionKind) (managedfields.TypeConverter, []string, error) {
	if legacyscheme.Scheme.Recognizes(kind) {
		return applyconfigurations.NewTypeConverter(legacyscheme.Scheme), nil, nil
	}
	if openAPI := k.defined(kind.GroupKind(), fieldpath.Keys("versions").Named(kind.Version).Key("schema", "openAPIV3Schema")); openAPI != nil {
		converter, err := customConverter(kind, openAPI)
		return converter, nil, err
	}
	assumption := fmt.Sprintf("the CustomResourceDefinition of %s is not among the rules, so a mutating policy is assumed to replace its lists whole", kind.Kind)
	return managedfields.NewDeducedTypeConverter(), []string{assumption}, nil
}

func customConverter(kind schema.GroupVersionKind, openAPI any) (managedfields.TypeConverter, error) {
	model := &spec.Schema{}
	if err := manifest.Convert(openAPI, model); err != nil {
		return nil, fmt.Errorf("read the schema of %s: %w", kind.Kind, err)
	}
	// A definition leaves these three fields to the server.
	metadata := spec.Schema{}
	metadata.Typed("object", "").AddExtension("x-kubernetes-preserve-unknown-fields", true)
	model.SetProperty("metadata", metadata).SetProperty("apiVersion", *spec.StringProperty()).SetProperty("kind", *spec.StringProperty())
	model.AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": kind.Group, "version": kind.Version, "kind": kind.Kind}})
	return managedfields.NewTypeConverter(map[string]*spec.Schema{kind.Kind: model}, false)
}

package kube

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// customKind is one served version of a CRD, compiled.
type customKind struct {
	plural     string
	structural *structuralschema.Structural
	strategy   rest.RESTCreateStrategy
}

// Schemas holds compiled CRDs, for all the servers that are given the same
// objects. The zero value is ready.
type Schemas = memo.Map[schemaKey, *customKind]

type schemaKey struct {
	crd  *manifest.Object
	kind schema.GroupVersionKind
}

// customKind compiles a kind's CRD on first use. It returns nil when the rules
// hold no schema for it.
func (s *Server) customKind(kind schema.GroupVersionKind) (*customKind, error) {
	crd := s.rules.CRD(kind.GroupKind())
	return s.schemas.Get(schemaKey{crd, kind}, func() (*customKind, error) { return compile(crd, kind) })
}

func compile(object *manifest.Object, kind schema.GroupVersionKind) (*customKind, error) {
	if object == nil || object.GroupVersionKind().Version != "v1" {
		return nil, nil
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := manifest.Convert(WithoutDescriptions(object).Object, &crd); err != nil {
		// Decode takes twice as long, but names the line.
		return nil, cmp.Or(object.Decode(&crd), err)
	}
	i := slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Name == kind.Version && v.Served
	})
	if i < 0 {
		return nil, fmt.Errorf("no matches for kind %q in version %q", kind.Kind, kind.GroupVersion())
	}
	version := crd.Spec.Versions[i]
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return nil, nil
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil); err != nil {
		return nil, object.Errorf(nil, "%w", err)
	}
	structural, err := structuralschema.NewStructural(&props)
	if err != nil {
		return nil, object.Errorf(nil, "%w", err)
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return nil, object.Errorf(nil, "%w", err)
	}
	var status *apiextensions.CustomResourceSubresourceStatus
	if version.Subresources != nil && version.Subresources.Status != nil {
		status = &apiextensions.CustomResourceSubresourceStatus{}
	}
	namespaced := crd.Spec.Scope != apiextensionsv1.ClusterScoped
	return &customKind{
		plural: crd.Spec.Names.Plural, structural: structural,
		strategy: customresource.NewStrategy(crdserverscheme.NewUnstructuredObjectTyper(), namespaced, kind, validator, nil, structural, status, nil, nil),
	}, nil
}

func (s *Server) decodeCustom(req request.Request, strict bool) (request.Request, []result.Finding) {
	kind := req.Object.GroupVersionKind()
	custom, err := s.customKind(kind)
	if err != nil {
		return req, refusal(req, err)
	}
	if custom == nil {
		return req, nil
	}
	req.Resource.Resource = custom.plural
	req.Object = req.Object.DeepCopy()
	content := req.Object.Object

	unknown := pruning.PruneWithOptions(content, custom.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(content, custom.structural)
	fault, inMetadata := objectmeta.CoerceWithOptions(nil, content, custom.structural, true, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	defaulting.Default(content, custom.structural)

	var findings []result.Finding
	if fault != nil {
		// The error's own text would quote all metadata, annotations included.
		findings = append(findings, result.Finding{
			Stage: result.StageValidation, Severity: result.Error, Path: fault.Field, Message: cannotHandle(kind, fault.Detail),
		})
	}
	return req, append(findings, unknownFields(req, append(unknown, inMetadata...), strict)...)
}

func (s *Server) createCustom(ctx context.Context, req request.Request) (request.Request, []result.Finding) {
	custom, _ := s.customKind(req.Object.GroupVersionKind()) // decodeCustom reported the error
	if custom == nil {
		return req, nil
	}
	req.Object = req.Object.DeepCopy()
	return req, s.beforeCreate(ctx, req, custom.strategy, req.Object)
}

package kube

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/validation"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// ValidateRule refuses a ResourceQuota or LimitRange that a server would. Most
// often that is for a misspelt resource, which would bound nothing.
func ValidateRule(o *manifest.Object) error {
	kind := o.GroupVersionKind()
	if kind.GroupVersion() != corev1.SchemeGroupVersion || kind.Kind != "ResourceQuota" && kind.Kind != "LimitRange" {
		return nil
	}
	typed := newObject(kind)
	if err := Stored(o, typed); err != nil {
		return err
	}
	internal, err := legacyscheme.Scheme.ConvertToVersion(typed, runtime.InternalGroupVersioner)
	if err != nil {
		return o.Errorf(nil, "%w", err)
	}
	var faults field.ErrorList
	switch rule := internal.(type) {
	case *core.ResourceQuota:
		faults = validation.ValidateResourceQuotaSpec(&rule.Spec, field.NewPath("spec"))
	case *core.LimitRange:
		faults = validation.ValidateLimitRange(rule)
	}
	if len(faults) == 0 {
		return nil
	}
	// Upstream walks Go maps, and spells their keys in brackets.
	first := slices.MinFunc(faults, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	path, _ := fieldpath.Parse(first.Field) // What cannot be read stands for the whole object.
	if n := len(path); n > 0 && path[n-1].Kind == fieldpath.ByName {
		path = path[:n-1].Key(path[n-1].Key)
	}
	return o.Errorf(path, "%w", first)
}

package kube

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1 "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	nodev1 "k8s.io/kubernetes/pkg/apis/node/v1"
	nodevalidation "k8s.io/kubernetes/pkg/apis/node/validation"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// ValidateRule refuses a quota, LimitRange, Node or RuntimeClass that a server
// would. Most often that is for a misspelt resource, which would bound nothing.
func ValidateRule(o *manifest.Object) error {
	var faults field.ErrorList
	var err error
	switch o.GetAPIVersion() + " " + o.GetKind() {
	case "v1 ResourceQuota":
		faults, err = validated(o, corev1.Convert_v1_ResourceQuota_To_core_ResourceQuota, validation.ValidateResourceQuota)
	case "v1 LimitRange":
		faults, err = validated(o, corev1.Convert_v1_LimitRange_To_core_LimitRange, validation.ValidateLimitRange)
	case "v1 Node":
		faults, err = validated(o, corev1.Convert_v1_Node_To_core_Node, validation.ValidateNode)
	case "node.k8s.io/v1 RuntimeClass":
		faults, err = validated(o, nodev1.Convert_v1_RuntimeClass_To_node_RuntimeClass, nodevalidation.ValidateRuntimeClass)
	}
	if err != nil {
		return err
	}
	// A rule that only describes a cluster needs neither to be right.
	faults = slices.DeleteFunc(faults, func(e *field.Error) bool { return e.Field == "metadata.name" || e.Field == "handler" })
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

// validated decodes an object as Versioned, and validates its Internal form.
func validated[Versioned, Internal any, Pointer interface {
	*Versioned
	runtime.Object
}](o *manifest.Object, convert func(Pointer, *Internal, conversion.Scope) error, validate func(*Internal) field.ErrorList) (field.ErrorList, error) {
	versioned, internal := Pointer(new(Versioned)), new(Internal)
	if err := Stored(o, versioned); err != nil {
		return nil, err
	}
	if err := convert(versioned, internal, nil); err != nil {
		return nil, o.Errorf(nil, "%w", err)
	}
	return validate(internal), nil
}

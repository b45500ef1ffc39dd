package policy

import (
	"context"
	"slices"
	"strings"

	v1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/admissionregistration/install" // defaults and conversions of policies
	"k8s.io/utils/ptr"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
)

var specPath = fieldpath.Keys("spec")

// stored is a policy or binding as a server would store it, with its source.
type stored[T any] struct {
	value  *T
	source *manifest.Object
}

// load decodes, defaults and validates the objects of one kind, and sorts them
// by name. All API versions have the fields of v1, so each is read as T, the v1
// type. Validation compiles every expression.
func load[T, Internal any, P interface {
	*T
	runtime.Object
	metav1.Object
}](ctx context.Context, set *rules.Set, kind string, validate func(*Internal) field.ErrorList) ([]stored[T], error) {
	var all []stored[T]
	for _, source := range set.OfKind(v1.GroupName, kind) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		value := P(new(T))
		if err := source.Decode(value); err != nil {
			return nil, err
		}
		// A server drops the namespace of a cluster-scoped object.
		value.SetNamespace("")
		setDefaults(value)
		internal := new(Internal)
		if err := legacyscheme.Scheme.Convert(value, internal, nil); err != nil {
			return nil, source.Errorf(nil, "%w", err)
		}
		if faults := validate(internal); len(faults) > 0 {
			return nil, invalid(source, faults[0])
		}
		all = append(all, stored[T]{value, source})
	}
	slices.SortStableFunc(all, func(a, b stored[T]) int { return strings.Compare(a.source.GetName(), b.source.GetName()) })
	return all, nil
}

func setDefaults(object runtime.Object) {
	legacyscheme.Scheme.Default(object)
	var ref *v1.ParamRef
	switch binding := object.(type) {
	case *v1.ValidatingAdmissionPolicyBinding:
		ref = binding.Spec.ParamRef
	case *v1.MutatingAdmissionPolicyBinding:
		ref = binding.Spec.ParamRef
	}
	// The API documents this default, though only v1alpha1 applies it.
	if ref != nil && ref.ParameterNotFoundAction == nil {
		ref.ParameterNotFoundAction = ptr.To(v1.DenyAction)
	}
}

func invalid(source *manifest.Object, fault *field.Error) error {
	// An unreadable path is empty, which stands for the object's first line.
	path, _ := fieldpath.Parse(fault.Field)
	if strings.HasPrefix(fault.Detail, "compilation failed") {
		// The detail already quotes the expression.
		return source.Errorf(path, "%s: %s", fault.Field, fault.Detail)
	}
	return source.Errorf(path, "%w", fault)
}

// byPolicy groups bindings by the name of their policy.
func byPolicy[T any](bindings []stored[T]) map[string][]*T {
	groups := map[string][]*T{}
	for _, b := range bindings {
		name := policyName(b.source)
		groups[name] = append(groups[name], b.value)
	}
	return groups
}

package judge

import (
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// variants holds a compiled policy for each set of unknowns. Most policies read
// none, and have one variant.
type variants[T any] [(mask.User | mask.Namespace) + 1]func() (T, error)

// newVariants compiles the policy as it stands, and the others on first use.
// hide gives the policy's source for a set of unknowns.
func newVariants[Source, T any](hide func(mask.Unknown) Source, compile func(Source) (T, error)) (variants[T], error) {
	var v variants[T]
	var sources [len(v)]Source
	for unknown := range v {
		sources[unknown] = hide(mask.Unknown(unknown))
		v[unknown] = sync.OnceValues(func() (T, error) { return compile(sources[unknown]) })
		for earlier := range unknown {
			if reflect.DeepEqual(sources[earlier], sources[unknown]) {
				v[unknown] = v[earlier]
			}
		}
	}
	_, err := v[0]()
	return v, err
}

// hidden returns a copy of an object whose CEL expressions cannot read the unknowns.
func hidden(o *unstructured.Unstructured, unknown mask.Unknown) *unstructured.Unstructured {
	o = o.DeepCopy()
	var visit func(node any)
	visit = func(node any) {
		switch node := node.(type) {
		case []any:
			for _, element := range node {
				visit(element)
			}
		case map[string]any:
			for _, value := range node {
				visit(value)
			}
			if expression, ok := node["expression"].(string); ok {
				node["expression"] = unknown.CEL(expression)
			}
		}
	}
	visit(o.Object["spec"])
	return o
}

// reasonFor is the doubt about a policy whose variant did not compile.
func reasonFor(unknown mask.Unknown) reason {
	if unknown&mask.User != 0 {
		return unknownUser
	}
	return unknownNamespace
}

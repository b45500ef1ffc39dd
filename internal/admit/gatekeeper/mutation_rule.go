package gatekeeper

import (
	"github.com/open-policy-agent/gatekeeper/v3/apis/mutations/unversioned"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/mutators"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// mutationRule is one Assign, AssignMetadata, AssignImage or ModifySet.
type mutationRule struct {
	source  *manifest.Object
	mutator types.Mutator
	// anywhere is the mutator without its namespace selector.
	anywhere   types.Mutator
	namespaces *metav1.LabelSelector
	// external marks a rule that takes its value from an external data provider.
	external bool
}

func readMutationRule(o *manifest.Object) (*mutationRule, error) {
	var fields struct {
		Spec struct {
			Match struct {
				NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector"`
			} `json:"match"`
		} `json:"spec"`
	}
	err := o.Decode(&fields)
	if err != nil {
		return nil, err
	}
	rule := &mutationRule{source: o, namespaces: fields.Spec.Match.NamespaceSelector}
	if provider, _ := fieldpath.Keys("spec", "parameters", "assign", "externalData").Get(o.Object); provider != nil {
		rule.external = true
	}
	if rule.mutator, err = decodeMutator(o); err != nil {
		return nil, err
	}
	rule.anywhere, err = decodeMutator(o.With(fieldpath.Keys("spec", "match", "namespaceSelector"), nil))
	return rule, err
}

func decodeMutator(o *manifest.Object) (types.Mutator, error) {
	switch o.GetKind() {
	case "Assign":
		return build(o, mutators.MutatorForAssign)
	case "AssignMetadata":
		return build(o, mutators.MutatorForAssignMetadata)
	case "AssignImage":
		return build(o, mutators.MutatorForAssignImage)
	case "ModifySet":
		return build(o, func(m *unversioned.ModifySet) (types.Mutator, error) {
			if m.Spec.Parameters.Operation == "" { // The CRD's default.
				m.Spec.Parameters.Operation = unversioned.MergeOp
			}
			return mutators.MutatorForModifySet(m)
		})
	}
	return nil, o.Errorf(fieldpath.Keys("kind"), "Gatekeeper has no such mutator")
}

func build[Spec any, M types.Mutator](o *manifest.Object, construct func(*Spec) (M, error)) (types.Mutator, error) {
	var spec Spec
	if err := o.Decode(&spec); err != nil {
		return nil, err
	}
	m, err := construct(&spec)
	if err != nil {
		return nil, o.Errorf(nil, "%w", err)
	}
	return m, nil
}

// wouldChange reports whether the rule, on its own and in any namespace, changes
// the object or fails on it.
func (r *mutationRule) wouldChange(m types.Mutable, object *unstructured.Unstructured) bool {
	m.Object = object
	if matches, err := r.anywhere.Matches(&m); err == nil && !matches {
		return false
	}
	m.Object = object.DeepCopy()
	mutated, err := r.anywhere.Mutate(&m)
	return err != nil || mutated && (r.external || len(fieldpath.Changed(object.Object, m.Object.Object)) > 0)
}

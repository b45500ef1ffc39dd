package gatekeeper

import (
	"sync/atomic"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/crds"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/opa/v1/ast"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// constraint is one constraint with its template.
type constraint struct {
	source *manifest.Object
	// template is nil when the rules lack it.
	template *template
	// defaulted is the constraint as the API server stores it.
	defaulted  *unstructured.Unstructured
	parameters ast.Value
	// match lacks its namespace selector, which may have no answer.
	match       match.Match
	namespaces  *metav1.LabelSelector
	enforcement enforcement
	// tooSlow spares later objects the wait for a constraint that ran out of time.
	tooSlow atomic.Bool
}

func readConstraint(o *manifest.Object, templates map[string]*template) (*constraint, error) {
	var fields struct {
		Spec struct {
			Match match.Match `json:"match"`
		} `json:"spec"`
	}
	if err := o.Decode(&fields); err != nil {
		return nil, err
	}
	c := &constraint{source: o, template: templates[o.GetKind()], defaulted: o.DeepCopy(), match: fields.Spec.Match}
	c.namespaces, c.match.NamespaceSelector = c.match.NamespaceSelector, nil
	if err := c.conform(); err != nil {
		return nil, o.Errorf(nil, "%w", err)
	}
	var err error
	if c.enforcement, err = c.readEnforcement(); err != nil {
		return nil, o.Errorf(fieldpath.Keys("spec", "enforcementAction"), "%w", err)
	}
	return c, nil
}

// conform defaults and validates the constraint by its template's schema.
func (c *constraint) conform() error {
	if c.template == nil {
		return (&target.K8sValidationTarget{}).ValidateConstraint(c.defaulted)
	}
	schema, err := structural.NewStructural(c.template.crd.Spec.Validation.OpenAPIV3Schema)
	if err != nil {
		return err
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(c.defaulted.Object, schema)
	defaulting.Default(c.defaulted.Object, schema)
	if err := (&target.K8sValidationTarget{}).ValidateConstraint(c.defaulted); err != nil {
		return err
	}
	if err := crds.ValidateCR(c.defaulted, c.template.crd); err != nil {
		return err
	}
	parameters, _ := fieldpath.Keys("spec", "parameters").Get(c.defaulted.Object)
	if parameters == nil {
		parameters = map[string]any{}
	}
	c.parameters, err = ast.InterfaceToValue(parameters)
	return err
}

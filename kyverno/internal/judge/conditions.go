package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kyverno/kyverno/pkg/admissionpolicy"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"

	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// conditions are a webhook's matchConditions. Nil ones always hold.
type conditions struct {
	matchers variants[matchconditions.Matcher]
}

func newConditions(source []admissionregistrationv1.MatchCondition) (c *conditions, err error) {
	if len(source) == 0 {
		return nil, nil
	}
	c = &conditions{}
	c.matchers, err = newVariants(
		func(unknown mask.Unknown) []admissionregistrationv1.MatchCondition {
			return hiddenConditions(source, unknown)
		},
		func(source []admissionregistrationv1.MatchCondition) (matchconditions.Matcher, error) {
			compiler, err := admissionpolicy.NewCompiler(source, nil)
			if err != nil {
				return nil, err
			}
			compiled := compiler.CompileMatchConditions(cel.OptionalVariableDeclarations{HasAuthorizer: true})
			return matchconditions.NewMatcher(compiled, nil, "webhook", "", "kyverno"), errors.Join(compiled.CompilationErrors()...)
		})
	return c, err
}

func hiddenConditions(source []admissionregistrationv1.MatchCondition, unknown mask.Unknown) []admissionregistrationv1.MatchCondition {
	source = slices.Clone(source)
	for i := range source {
		source[i].Expression = unknown.CEL(source[i].Expression)
	}
	return source
}

func (c *conditions) hold(r *review) truth {
	if c == nil {
		return yes
	}
	matcher, err := c.matchers[r.unknown]()
	if err != nil {
		return maybe(reasonFor(r.unknown))
	}
	kind := r.object.GroupVersionKind()
	attributes := admission.NewAttributesRecord(r.object, nil, kind, r.namespace.Name, r.request.Name,
		schema.GroupVersionResource(r.request.Resource), "", admission.Create, nil, false, admissionpolicy.NewUser(r.request.UserInfo))
	versioned := &admission.VersionedAttributes{Attributes: attributes, VersionedKind: kind, VersionedObject: r.object}
	result := matcher.Match(context.Background(), versioned, nil, nil)
	if result.Error != nil {
		return maybe(cmp.Or(reasonIn(result.Error.Error()), "has a webhook match condition that could not be evaluated"))
	}
	return known(result.Matches)
}

package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kyverno/kyverno/pkg/admissionpolicy"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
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
	matches, err := c.evaluate(r)
	if err != nil {
		return maybe(cmp.Or(reasonIn(err.Error()), "has a webhook match condition that could not be evaluated"))
	}
	return matches
}

func (c *conditions) evaluate(r *review) (truth, error) {
	if c == nil {
		return yes, nil
	}
	matcher, err := c.matchers[r.unknown]()
	if err != nil {
		return maybe(reasonFor(r.unknown)), nil // Only the hiding of an unknown can have broken it.
	}
	versioned := &admission.VersionedAttributes{Attributes: r.attributes(), VersionedKind: r.object.GroupVersionKind(), VersionedObject: r.object}
	result := matcher.Match(context.Background(), versioned, nil, nil)
	return known(result.Matches), result.Error
}

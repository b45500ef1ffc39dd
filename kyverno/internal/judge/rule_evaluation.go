package judge

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	kyvernov1 "github.com/kyverno/kyverno/api/kyverno/v1"
	kyvernov2 "github.com/kyverno/kyverno/api/kyverno/v2"
	"github.com/kyverno/kyverno/pkg/engine"
	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	"github.com/kyverno/kyverno/pkg/engine/jmespath"
	"k8s.io/client-go/tools/cache"

	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// ruleContext holds the variables that all rules of one step share.
type ruleContext struct {
	policy *engine.PolicyContext
	// Interface evaluates JMESPath, and ruleContext watches what it is asked.
	jmespath.Interface
	readRequester bool
}

var requesterVariable = regexp.MustCompile(`\brequest\s*\.\s*"?(userInfo|roles|clusterRoles)\b|\buserInfo\b|(^|[^.\w"])serviceAccountName(space)?\b`)

func (c *cluster) newRuleContext(r *review) (rc *ruleContext, err error) {
	rc = &ruleContext{Interface: c.jmespath}
	if rc.policy, err = engine.NewPolicyContextFromAdmissionRequest(rc, r.request, r.requester, r.object.GroupVersionKind(), c.config); err != nil {
		return nil, err
	}
	rc.policy = rc.policy.WithNamespaceLabels(r.namespace.Labels)
	return rc, nil
}

// Query compiles an expression over the variables.
func (rc *ruleContext) Query(expression string) (jmespath.Query, error) {
	rc.readRequester = rc.readRequester || requesterVariable.MatchString(expression)
	return rc.Interface.Query(expression)
}

// evaluation is one rule's run over one object. It stands in for the cluster,
// and notes what the rule asks that cannot be answered.
type evaluation struct {
	cluster    *cluster
	review     *review
	rule       *rule
	applies    truth
	exceptions []*kyvernov2.PolicyException
	doubt      reason
	// hint says how to settle the doubt, where its reason does not.
	hint string
	// assumption is what the run took for granted, if anything.
	assumption string
}

// engineCall is Engine.Validate or Engine.Mutate.
type engineCall func(engineapi.Engine, context.Context, engineapi.PolicyContext) engineapi.EngineResponse

func (e *evaluation) run(ctx context.Context, call engineCall) engineapi.EngineResponse {
	return e.runAs(ctx, call, e.runnable())
}

func (e *evaluation) runnable() kyvernov1.PolicyInterface {
	// Putting a rule into a policy cannot fail.
	p, _ := e.rule.runnable[e.review.unknown]()
	return p
}

func (e *evaluation) runAs(ctx context.Context, call engineCall, p kyvernov1.PolicyInterface) engineapi.EngineResponse {
	rc := e.review.rules
	rc.readRequester = false
	if err := rc.policy.JSONContext().AddResource(e.review.object.Object); err != nil {
		e.doubt = reason("could not be evaluated: " + err.Error())
	}
	kyverno := engine.NewEngine(unfiltered{e.cluster.config}, e.cluster.jmespath, client{e}, nil, nil, e.contextLoader, e, nil)
	response := call(kyverno, ctx, rc.policy.WithPolicy(p).WithNewResource(*e.review.object))
	if rc.readRequester && e.review.unknown&mask.User != 0 {
		e.doubt = cmp.Or(e.doubt, unknownUser)
	}
	for _, result := range response.PolicyResponse.Rules {
		e.doubt = cmp.Or(e.doubt, reasonIn(result.Message()))
	}
	return response
}

// passesWithoutPreconditions reports whether the object satisfies the rule, so
// that it does not matter whom the rule is meant for.
func (e *evaluation) passesWithoutPreconditions(ctx context.Context) bool {
	p := e.runnable().CreateDeepCopy()
	only(p).RawAnyAllConditions, only(p).CELPreconditions = nil, nil
	again := *e
	again.doubt, again.exceptions = "", nil
	response := again.runAs(ctx, engineapi.Engine.Validate, p)
	// With applyRules: One, it still matters to the rules that follow.
	return again.doubt == "" && response.IsSuccessful() && p.GetSpec().GetApplyRules() != kyvernov1.ApplyOne
}

// inOrder sorts the failed Pod Security checks in a message, which Kyverno takes
// from a map where some are excluded. A report must not differ from run to run.
func (e *evaluation) inOrder(message string) string {
	v := only(e.rule.source).Validation
	if v == nil || v.PodSecurity == nil || len(v.PodSecurity.Exclude)+len(e.exceptions) == 0 {
		return message
	}
	const opening = "(Forbidden reason: "
	parts := strings.Split(message, opening)
	slices.Sort(parts[1:])
	return strings.Join(parts, opening)
}

// afterwards says whether the policy's next rule is reached.
func (e *evaluation) afterwards(reached truth, applied bool) truth {
	switch {
	case e.rule.source.GetSpec().GetApplyRules() != kyvernov1.ApplyOne:
		return reached
	case e.doubt != "":
		return reached.and(maybe(e.doubt))
	default:
		return reached.and(e.applies.and(known(applied)).not())
	}
}

// selectExceptions keeps the exceptions that match for certain. One that may
// match casts doubt on whether the rule applies.
func (e *evaluation) selectExceptions(m *matcher) {
	for _, exception := range e.cluster.exceptions {
		if !exception.Contains(cache.MetaObjectToName(e.rule.source).String(), only(e.rule.source).Name) {
			continue
		}
		switch matches := m.block(kyvernov1.MatchResources{Any: onCreate(exception.Spec.Match.Any), All: onCreate(exception.Spec.Match.All)}); matches {
		case no:
		case yes:
			matched := *exception
			matched.Spec.Match.Any, matched.Spec.Match.All = everything(), nil
			e.exceptions = append(e.exceptions, &matched)
		default:
			e.applies = e.applies.and(matches)
		}
	}
}

// onCreate returns an exception's filters as Kyverno reads them: without regard
// to their operations.
func onCreate(filters kyvernov1.ResourceFilters) kyvernov1.ResourceFilters {
	filters = slices.Clone(filters)
	for i := range filters {
		if len(filters[i].Operations) > 0 {
			filters[i].Operations = []kyvernov1.AdmissionOperation{kyvernov1.Create}
		}
	}
	return filters
}

// Find gives the engine the rule's exceptions.
func (e *evaluation) Find(_, _ string) ([]*kyvernov2.PolicyException, error) {
	return e.exceptions, nil
}

func (e *evaluation) reportDoubt(out *outcome) {
	out.undecided(e.rule.subject(), e.doubt)
	out.findings[len(out.findings)-1].Hint = e.hint
}

// cannot notes a question that has no answer here, and fails the rule with it.
func (e *evaluation) cannot(why reason) error {
	e.doubt = cmp.Or(e.doubt, why)
	return why
}

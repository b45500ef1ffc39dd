package judge

import (
	"context"
	"reflect"
	"strings"

	policieskyvernoio "github.com/kyverno/api/api/policies.kyverno.io"
	policiesv1beta1 "github.com/kyverno/api/api/policies.kyverno.io/v1beta1"
	"github.com/kyverno/kyverno/pkg/cel/libs"
	mpolautogen "github.com/kyverno/kyverno/pkg/cel/policies/mpol/autogen"
	mpolcompiler "github.com/kyverno/kyverno/pkg/cel/policies/mpol/compiler"
	mpolengine "github.com/kyverno/kyverno/pkg/cel/policies/mpol/engine"
	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/kyverno/internal/mask"
)

const needsSchema reason = "merges into a custom resource, which takes the cluster's schema for it"

// mutatingPolicy is a MutatingPolicy or its namespaced form.
type mutatingPolicy struct {
	name        string
	failsClosed bool
	namespaces  *metav1.LabelSelector
	compiled    variants[mpolengine.Provider]
}

func (c *cluster) compileMutating(o *unstructured.Unstructured) ([]*policy, error) {
	typed, err := decodeMutating(o)
	if err != nil {
		return nil, err
	}
	spec := typed.GetSpec()
	if !spec.AdmissionEnabled() || spec.EvaluationMode() != policieskyvernoio.EvaluationModeKubernetes || !mpolengine.NoTargetMatchConstraintPolicy()(typed) {
		return nil, nil
	}
	if len(typed.GetMatchConstraints().ResourceRules) == 0 {
		return nil, errNoResourceRules
	}
	p := &mutatingPolicy{
		name: o.GetName(), namespaces: spec.MatchConstraints.NamespaceSelector,
		failsClosed: typed.GetFailurePolicy(false) == admissionregistrationv1.Fail,
	}
	p.compiled, err = newVariants(c.celSourceOf(o), func(source celSource) (mpolengine.Provider, error) {
		typed, err := decodeMutating(source.policy)
		if err != nil {
			return nil, err
		}
		return mpolengine.NewProvider(mpolcompiler.NewCompiler(), []policiesv1beta1.MutatingPolicyLike{typed}, source.exceptions, libs.GetLibsCtx())
	})
	if err != nil {
		return nil, err
	}
	part := &policy{step: c.webhookOf(typed, p.failsClosed), binding: true, run: p.run}
	if p.failsClosed && len(spec.MatchConditions) > 0 {
		generated, err := mpolautogen.Autogen(typed)
		if err != nil {
			return nil, err
		}
		forOwners := map[string]scope{}
		for name, g := range generated {
			forOwners[name] = scope{g.Targets, *g.Spec.MatchConstraints, g.Spec.MatchConditions}
		}
		part.gate = newGate(scope{nil, typed.GetMatchConstraints(), spec.MatchConditions}, forOwners)
	}
	return []*policy{part}, nil
}

func (c *cluster) webhookOf(p policiesv1beta1.MutatingPolicyLike, failsClosed bool) wire.Step {
	kind, spec, constraints := wire.MutateCEL, p.GetSpec(), p.GetMatchConstraints()
	if p.GetNamespace() != "" {
		kind = wire.MutateNamespacedCEL
	}
	exact := constraints.MatchPolicy != nil && *constraints.MatchPolicy == admissionregistrationv1.Exact
	timed := spec.WebhookConfiguration != nil && spec.WebhookConfiguration.TimeoutSeconds != nil
	if exact || timed || serverCompiles(spec.MatchConditions) {
		return webhookName(kind, failsClosed, ownSuffix(p))
	}
	return webhookName(kind, failsClosed, c.selectorSuffix(p.GetNamespace(), constraints))
}

func decodeMutating(o *unstructured.Unstructured) (policiesv1beta1.MutatingPolicyLike, error) {
	var typed policiesv1beta1.MutatingPolicyLike = &policiesv1beta1.MutatingPolicy{}
	if o.GetNamespace() != "" {
		typed = &policiesv1beta1.NamespacedMutatingPolicy{}
	}
	return typed, convert(o, typed)
}

func (p *mutatingPolicy) run(ctx context.Context, r *review) outcome {
	var out outcome
	applies, subject := r.inNamespace(p.namespaces), "policy "+p.name
	if applies == no {
		return out
	}
	provider, err := p.compiled[r.unknown]()
	if err != nil {
		out.undecided(subject, reasonFor(r.unknown))
		return out
	}
	response, err := mpolengine.NewEngine(provider, r.resolveNamespace, anyNamespace{}, builtInTypes{}, libs.GetLibsCtx()).Handle(ctx, r.celRequest(), nil)
	if err != nil {
		out.undecided(subject, reason("could not be evaluated: "+err.Error()))
		return out
	}
	for _, answer := range response.Policies {
		for _, result := range answer.Rules {
			out.noteExceptions(result)
			switch doubt := reasonIn(result.Message()); {
			case result.Status() != engineapi.RuleStatusError:
			case doubt != "":
				out.undecided(subject, doubt)
			case strings.Contains(result.Message(), "error applying patch") && !scheme.Scheme.Recognizes(r.object.GroupVersionKind()):
				out.undecided(subject, needsSchema)
			default:
				out.violation(subject, "Policy "+p.name+": "+mask.Restore(result.Message()), applies, known(p.failsClosed))
			}
		}
	}
	switch patched := response.PatchedResource; {
	case patched == nil || reflect.DeepEqual(patched.Object, r.object.Object):
	case applies == yes:
		keepEmptyLists(patched.Object)
		out.object = patched
	default:
		out.undecided(subject, applies.doubt)
	}
	return out
}

// keepEmptyLists replaces the nil slices that a merge leaves. The next policy gets the
// object as JSON, where they would be null, while Kyverno hands it on as it is.
func keepEmptyLists(node any) {
	switch node := node.(type) {
	case []any:
		for _, element := range node {
			keepEmptyLists(element)
		}
	case map[string]any:
		for key, value := range node {
			if list, ok := value.([]any); ok && list == nil {
				node[key] = []any{}
			}
			keepEmptyLists(value)
		}
	}
}

// builtInTypes knows how the lists of Kubernetes' own kinds merge.
type builtInTypes struct{}

func (builtInTypes) GetTypeConverter(kind schema.GroupVersionKind) managedfields.TypeConverter {
	if scheme.Scheme.Recognizes(kind) {
		return applyconfigurations.NewTypeConverter(scheme.Scheme)
	}
	return managedfields.NewDeducedTypeConverter()
}

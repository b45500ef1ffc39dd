package live

import (
	"cmp"
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// parameterKind is a kind that one engine's policies take parameters from.
type parameterKind struct {
	schema.GroupKind
	stage result.Stage
}

// takeParameters adds the parameters of admission policies and of Kyverno's CEL rules.
func (rd *reader) takeParameters(ctx context.Context, set *rules.Set) error {
	var kinds []parameterKind
	refs := map[parameterKind][]*admissionv1.ParamRef{}
	add := func(kind parameterKind, ref *admissionv1.ParamRef) {
		if ref != nil && !kind.Empty() {
			kinds, refs[kind] = append(kinds, kind), append(refs[kind], ref)
		}
	}
	if err := cmp.Or(boundParameters(set, add), kyvernoParameters(set, add)); err != nil {
		return err
	}
	for _, kind := range result.Distinct(kinds) {
		if err := rd.takeData(ctx, kind.GroupKind, role{stage: kind.stage}, namedBy(refs[kind])); err != nil {
			return err
		}
		if err := rd.takeCRD(ctx, kind.GroupKind); err != nil {
			return err
		}
	}
	return nil
}

func boundParameters(set *rules.Set, add func(parameterKind, *admissionv1.ParamRef)) error {
	for _, engine := range []struct {
		kind  string
		stage result.Stage
	}{{"ValidatingAdmissionPolicy", result.StageVAP}, {"MutatingAdmissionPolicy", result.StageMAP}} {
		for _, o := range set.OfKind(admissionv1.GroupName, engine.kind+"Binding") {
			var binding admissionv1.ValidatingAdmissionPolicyBinding // the mutating kind has these fields too
			if err := o.Decode(&binding); err != nil {
				return err
			}
			if policy := set.Get(admissionv1.GroupName, engine.kind, "", binding.Spec.PolicyName); policy != nil {
				add(parameterKind{rules.ParamKind(policy), engine.stage}, binding.Spec.ParamRef)
			}
		}
	}
	return nil
}

func kyvernoParameters(set *rules.Set, add func(parameterKind, *admissionv1.ParamRef)) error {
	for _, o := range slices.Concat(set.OfKind("kyverno.io", "ClusterPolicy"), set.OfKind("kyverno.io", "Policy")) {
		var policy struct {
			Spec struct {
				Rules []struct {
					Validate struct {
						CEL struct {
							ParamKind admissionv1.ParamKind `json:"paramKind"`
							ParamRef  *admissionv1.ParamRef `json:"paramRef"`
						} `json:"cel"`
					} `json:"validate"`
				} `json:"rules"`
			} `json:"spec"`
		}
		if err := o.Decode(&policy); err != nil {
			return err
		}
		for _, rule := range policy.Spec.Rules {
			cel := rule.Validate.CEL
			add(parameterKind{schema.FromAPIVersionAndKind(cel.ParamKind.APIVersion, cel.ParamKind.Kind).GroupKind(), result.StageKyverno}, cel.ParamRef)
		}
	}
	return nil
}

// namedBy tells the objects that any of the references names or selects.
func namedBy(refs []*admissionv1.ParamRef) func(*manifest.Object) bool {
	return func(o *manifest.Object) bool {
		return slices.ContainsFunc(refs, func(ref *admissionv1.ParamRef) bool {
			if ref.Namespace != "" && ref.Namespace != o.GetNamespace() {
				return false
			}
			selector, err := metav1.LabelSelectorAsSelector(ref.Selector)
			return ref.Name == o.GetName() || ref.Selector != nil && err == nil && selector.Matches(labels.Set(o.GetLabels()))
		})
	}
}

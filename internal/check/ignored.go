package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/gatekeeper"
	"podtailor.dev/podtailor/internal/admit/profiles"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// startGatekeeper leaves out the rules that the cluster holds and Gatekeeper's own code
// refuses, as Gatekeeper does. A constraint of such a template is then undecided, since
// an earlier version of the template may still be in force.
func (p *policyEngines) startGatekeeper(ctx context.Context, set *rules.Set) (admit.Engine, error) {
	for {
		engine, err := gatekeeper.New(ctx, set)
		fault, ok := errors.AsType[*manifest.Error](err)
		if !ok || !set.Holds(fault.Object) || !strings.HasSuffix(fault.Object.Group(), ".gatekeeper.sh") {
			return engine, err
		}
		rest := set.Without(fault.Object)
		if len(rest.All()) == len(set.All()) {
			return engine, err
		}
		set, p.ignored = rest, append(p.ignored, result.Finding{
			Stage: result.StageGatekeeper, Severity: result.Warning, Rule: fault.Object.GetName(), Object: fault.Object.Ref(), Origin: fault.At,
			Message: "Gatekeeper ignores this rule: " + fault.Cause.Error(),
		})
	}
}

// ignored warns of the rules that the cluster holds and does not apply.
func (cl *Cluster) ignored() []result.Finding {
	set := cl.Rules
	findings := slices.Concat(profiles.Ignored(set), cl.checker.policies[cl.Name].ignored)
	for _, engine := range []struct {
		kind  string
		stage result.Stage
	}{{"ValidatingAdmissionPolicy", result.StageVAP}, {"MutatingAdmissionPolicy", result.StageMAP}} {
		for _, binding := range set.OfKind(admissionv1.GroupName, engine.kind+"Binding") {
			name, _, _ := unstructured.NestedString(binding.Object, "spec", "policyName")
			if set.Snapshot && set.Holds(binding) && set.Get(admissionv1.GroupName, engine.kind, "", name) == nil {
				findings = append(findings, result.Finding{
					Stage: engine.stage, Severity: result.Warning, Rule: binding.GetName(), Object: binding.Ref(), Origin: binding.Origin,
					Message: fmt.Sprintf("the cluster ignores this binding, since it has no %s %q", engine.kind, name),
				})
			}
		}
	}
	return findings
}

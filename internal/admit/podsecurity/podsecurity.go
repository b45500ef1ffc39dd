// Package podsecurity runs Pod Security admission, as upstream implements it,
// by the labels of a pod's namespace. A cluster-wide default or exemption lives
// in the API server's own configuration, which no rule shows.
package podsecurity

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// New returns the validator for a server of the given version, which is what
// "latest" means to it.
func New(set *rules.Set, v kube.Version) admit.Engine {
	return admit.Engine{Validators: []admit.Validator{&validator{
		rules: set,
		evaluator: sync.OnceValues(func() (policy.Evaluator, error) {
			return policy.NewEvaluator(policy.DefaultChecks(), new(api.MajorMinorVersion(1, int(v.Minor()))))
		}),
	}}, Rules: describe}
}

func describe() []admit.RuleInfo {
	return []admit.RuleInfo{{
		Stage: result.StagePodSecurity,
		Reads: sets.New("annotations", "securityContext", "volumes", "ports", "livenessProbe", "readinessProbe", "startupProbe", "lifecycle",
			"hostNetwork", "hostPID", "hostIPC", "hostUsers"),
		ActsIn: func(n request.Namespace) bool {
			return n.Labels[api.EnforceLevelLabel] != "" && n.Labels[api.EnforceLevelLabel] != string(api.LevelPrivileged)
		},
	}}
}

type validator struct {
	rules     *rules.Set
	evaluator func() (policy.Evaluator, error)
}

func (v *validator) Validate(_ context.Context, req *admit.Request) admit.Outcome {
	if req.Pod == nil {
		return admit.Outcome{}
	}
	open := api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}
	// A malformed label makes the level restricted, on a server as here.
	levels, _ := api.PolicyToEvaluate(req.Namespace.Labels, api.Policy{Enforce: open, Audit: open, Warn: open})
	if levels.FullyPrivileged() {
		return admit.Outcome{}
	}
	f := result.Finding{Stage: result.StagePodSecurity}
	if namespace := v.rules.Get("", "Namespace", "", req.Namespace.Name); namespace != nil {
		f.Origin = namespace.Origin
	}
	evaluator, err := v.evaluator()
	if err != nil {
		f.Severity, f.Rule, f.Message = result.Undecided, levels.Enforce.String(), err.Error()
		return admit.Outcome{Findings: []result.Finding{f}}
	}
	for i, level := range []api.LevelVersion{levels.Enforce, levels.Warn, levels.Audit} {
		verdict := policy.AggregateCheckResults(evaluator.EvaluatePod(level, &req.Pod.ObjectMeta, &req.Pod.Spec))
		if verdict.Allowed {
			continue
		}
		f.Rule = level.String()
		f.Severity, f.Message = result.Warning, fmt.Sprintf("would violate PodSecurity %q: %s", f.Rule, verdict.ForbiddenDetail())
		if i == 0 {
			violation := fmt.Errorf("violates PodSecurity %q: %s", f.Rule, verdict.ForbiddenDetail())
			f.Severity, f.Message = result.Error, admission.NewForbidden(req.Attributes(req.Pod), violation).Error()
		}
		f.Violations = violations(evaluator, level, req.Object.Object)
		for c := range result.Containers(&req.Pod.Spec) {
			if strings.Contains(verdict.ForbiddenDetail(), `"`+c.Name+`"`) {
				f.Containers = append(f.Containers, c.Name)
			}
		}
		return admit.Outcome{Findings: []result.Finding{f}}
	}
	return admit.Outcome{}
}

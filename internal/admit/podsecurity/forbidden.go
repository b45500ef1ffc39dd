package podsecurity

import (
	"slices"
	"sync"

	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"podtailor.dev/podtailor/internal/result"
)

// The levels, from the most open.
const (
	Privileged = api.LevelPrivileged
	Baseline   = api.LevelBaseline
	Restricted = api.LevelRestricted
)

var latest = sync.OnceValue(func() policy.Evaluator {
	evaluator, _ := policy.NewEvaluator(policy.DefaultChecks(), nil) // upstream's own checks are valid
	return evaluator
})

// Forbidden lists what a decoded pod has that a level does not allow, whatever the
// pod's namespace enforces. What the pod only lacks is left out.
func Forbidden(level api.Level, pod map[string]any) []result.Violation {
	return slices.DeleteFunc(violations(latest(), api.LevelVersion{Level: level, Version: api.LatestVersion()}, pod), func(v result.Violation) bool {
		return v.Reason != result.Forbidden
	})
}

package check

import (
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/secret"
)

// Secrets are the values of a run's Secrets, and of those among the rules.
func (c *Checker) Secrets(run *Run) secret.Set {
	existing := c.rules.All()
	for _, set := range c.clusterRules {
		existing = append(existing[:len(existing):len(existing)], set.All()...)
	}
	return source.Secrets(run.Graph.Apps, existing)
}

// Conceal takes the values of Secrets out of a run's result. It comes after all
// that adds to the result, and before anything shows or stores it.
func (c *Checker) Conceal(run *Run) {
	secrets := c.Secrets(run)
	if secrets.Empty() {
		return
	}
	for _, pod := range run.Pods {
		secrets.For(func() []any { return []any{pod.Owner.Object, pod.content().Submitted} }).Redact(&pod.Result)
	}
	// A diff hides its own, so that it still applies.
	pods, diff := run.Result.Pods, run.Result.Diff
	run.Result.Pods, run.Result.Diff = nil, ""
	secrets.Redact(&run.Result)
	run.Result.Pods, run.Result.Diff, run.Result.Conceal = pods, diff, secrets.For(func() []any { return nil }).Redact
}

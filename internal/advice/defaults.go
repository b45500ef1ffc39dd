package advice

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// defaultsDropped is for an injector's setting that replaces all its defaults,
// and not only the one that it names.
func defaultsDropped(pod *check.Pod) {
	var findings []result.Finding
	for _, c := range pod.Result.Containers {
		by := pod.Admitted.AddedBy[c.Name]
		if by == "" || c.Setting == nil {
			continue
		}
		dropped := pod.Settings(c.Name).Dropped(c.Name)
		// Leaving out just the CPU limit is how one gets rid of it.
		if _, isCPULimit := dropped[quantity.Limit(corev1.ResourceCPU)]; len(dropped) == 0 || isCPULimit && len(dropped) == 1 {
			continue
		}
		var keys []string
		var violations []result.Violation
		for _, key := range quantity.Keys(dropped) {
			keys = append(keys, fmt.Sprintf("%s=%s", key, dropped[key]))
			violations = append(violations, result.Violation{Reason: result.Missing, Container: c.Name, Field: key.Field(), Bound: dropped[key]})
		}
		message := fmt.Sprintf("setting one request or limit discards the other defaults of %s: %s", by, list(keys))
		i := slices.IndexFunc(findings, func(f result.Finding) bool { return f.Message == message })
		if i < 0 {
			i, findings = len(findings), append(findings, result.Finding{Message: message, Hint: askFix + "restates them"})
		}
		findings[i].Violations = append(findings[i].Violations, violations...)
	}
	for _, f := range findings {
		f.Message = "for " + containers(result.ContainersOf(f.Violations)) + ", " + f.Message
		give(pod, DefaultsDropped, f)
	}
}

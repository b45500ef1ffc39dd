// Package advice warns of pods that a cluster admits, and that are harmed all the
// same. Each rule is one file. It must be rare and right, so a rule that cannot
// be sure says nothing.
//
// A finding's violations say what would cure it, and fix reads only those. The
// rule unknown-container is a note of the injectors that it concerns.
package advice

import (
	"context"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// The rules.
const (
	HPAWithoutRequests = "hpa-without-requests"
	QOSLost            = "qos-lost"
	UnusedValue        = "unused-value"
	DefaultsDropped    = "defaults-dropped"
)

const askFix = "`podtailor fix --advice` "

// Add puts advice into a run's result. It renders a chart only for a value that
// seems to reach nothing.
func Add(ctx context.Context, run *check.Run) {
	run.Advise(func(app *source.App, pods []*check.Pod) (findings []result.Finding) {
		for _, pod := range pods {
			findings = append(findings, outOfSync(pod)...)
			hpaWithoutRequests(pod)
			qosLost(pod)
			defaultsDropped(pod)
		}
		return append(findings, unusedValues(ctx, app, pods)...)
	})
}

func give(pod *check.Pod, rule string, f result.Finding) {
	f.Stage, f.Severity, f.Rule, f.Containers = result.StageAdvice, result.Warning, rule, result.ContainersOf(f.Violations)
	if rule != UnusedValue {
		f.Hint += settingsOf(pod, f.Violations)
	}
	pod.Result.Findings = append(pod.Result.Findings, f)
	pod.Settle()
}

// containers words a list of names: "container a", "containers a and b".
func containers(names []string) string {
	if len(names) == 1 {
		return "container " + names[0]
	}
	return "containers " + list(names)
}

func list(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// settingsOf words where the catalogue says that the violated keys are set, if it does.
func settingsOf(pod *check.Pod, violations []result.Violation) string {
	var paths []string
	for _, v := range violations {
		key, _ := quantity.KeyAt(v.Field)
		if path := pod.Settings(v.Container).PathOf(v.Container, key); path.HasPrefix(settings.Annotations) && len(path) > 2 {
			paths = append(paths, path[2].Key)
		} else if path != nil {
			paths = append(paths, path.String())
		}
	}
	if len(paths) == 0 {
		return ""
	}
	return ", with " + list(result.Distinct(paths))
}

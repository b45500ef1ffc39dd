package check

import (
	"encoding/json"
	"regexp"
	"slices"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// clock matches the ways in which the policy engines tell the time.
var clock = regexp.MustCompile(`time[._](now|since)|expires|creationTimestamp[^"]`)

// Repeatable reports whether the same files would give the same result at any time.
// A policy may read the clock, and what failed may have run out of time or memory.
func (r *Run) Repeatable() bool {
	if slices.ContainsFunc(r.Result.Apps, func(app result.App) bool { return app.Status == result.AppFailed && app.Unreachable == "" }) {
		return false
	}
	for _, f := range r.Result.All() {
		if f.Severity == result.Undecided && f.Stage.IsPolicy() {
			return false
		}
	}
	seen := map[*Cluster]bool{}
	for _, pod := range r.Pods {
		if !seen[pod.Cluster] && slices.ContainsFunc(pod.Cluster.Rules.All(), readsClock) {
			return false
		}
		seen[pod.Cluster] = true
	}
	return true
}

func readsClock(o *manifest.Object) bool {
	if !restricts(o) {
		return false
	}
	text, _ := json.Marshal(o.Object["spec"])
	return clock.Match(text)
}

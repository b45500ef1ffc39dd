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
		if mayBeChance(*f) {
			return false
		}
	}
	seen := map[*Cluster]bool{}
	for _, pod := range r.Pods {
		if !seen[pod.Cluster] && pod.Cluster.readsClock() {
			return false
		}
		seen[pod.Cluster] = true
	}
	return true
}

func (cl *Cluster) readsClock() bool {
	return slices.ContainsFunc(cl.Rules.Watched(nil).OfKinds(restricts), func(o *manifest.Object) bool {
		text, _ := json.Marshal(o.Object["spec"])
		return clock.Match(text)
	})
}

// mayBeChance reports whether a finding might come from a policy that ran out of time.
func mayBeChance(f result.Finding) bool { return f.Severity == result.Undecided && f.Stage.IsPolicy() }

package since

import (
	"cmp"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/result"
)

// compare waives in after what before has too, and records what differs.
func (b *Base) compare(before, after *check.Run) {
	old, r := &before.Result, &after.Result
	b.respell(old)
	why := b.ref + " has it too"
	r.Since = &result.Since{
		Ref: b.ref, Commit: b.commit, Known: known(old, r),
		Resolved: waiveFindings(old, r, why) + waiveFailures(old, r, why),
		Pods:     podChanges(before, after), Quotas: quotaChanges(old.Quotas, r.Quotas),
	}
}

// respell makes the texts that are compared read as if they came from the work tree.
func (b *Base) respell(r *result.Result) {
	each := func(texts ...*string) {
		for _, text := range texts {
			*text = b.asInWorkTree(*text)
		}
	}
	for _, f := range r.All() {
		each(&f.Message, &f.App, &f.Cluster)
	}
	for _, pod := range r.Pods {
		each(&pod.App, &pod.Cluster)
	}
	for i := range r.Apps {
		app := &r.Apps[i]
		each(&app.Name, &app.Cluster, &app.Reason, &app.Cause)
	}
	for _, texts := range [][]string{r.Errors, r.Assumptions} {
		for i := range texts {
			each(&texts[i])
		}
	}
}

var wordWithDigit = regexp.MustCompile(`[\w.+-]*\d[\w.+-]*`)

// gist is a message without its lines, amounts, versions and image tags.
func gist(message string) string { return wordWithDigit.ReplaceAllString(message, "#") }

// subject is what a finding is about, and under which rule. The app is no part
// of it, since a change may move an object from one app to another.
type subject struct {
	result.Identity
	// key is the quota's, for the capacity stage.
	key string
}

func subjectOf(pod *result.Pod, f *result.Finding) (s subject, app string) {
	s.Identity = result.Identify(pod, f)
	app, s.App, s.Message = s.App, "", ""
	if f.Stage == result.StageCapacity {
		s.Namespace, s.key = f.Namespace, f.Path
	}
	return s, app
}

// waiveFindings pairs each finding with at most one old one that covers it, the
// likest first. It returns how many old errors have no successor.
func waiveFindings(old, r *result.Result, why string) (resolved int) {
	type earlier struct {
		*result.Finding
		app string
	}
	left := map[subject][]earlier{}
	for pod, f := range old.All() {
		s, app := subjectOf(pod, f)
		left[s] = append(left[s], earlier{f, app})
	}
	paired, persists := map[*result.Finding]bool{}, map[subject]bool{}
	for _, need := range []struct{ app, message bool }{{true, true}, {true, false}, {false, false}} {
		for pod, f := range r.All() {
			s, app := subjectOf(pod, f)
			persists[s] = true
			i := slices.IndexFunc(left[s], func(e earlier) bool {
				return !paired[f] && (!need.app || e.app == app) && (!need.message || e.Message == f.Message) && covers(e.Finding, f)
			})
			if i >= 0 {
				left[s], paired[f], f.Waived = slices.Delete(left[s], i, i+1), true, cmp.Or(f.Waived, why)
			}
		}
	}
	failed := failedApps(r)
	for s, findings := range left {
		for _, e := range findings {
			if s.Severity == result.Error && !persists[s] && !failed[[2]string{e.app, s.Cluster}] {
				resolved++
			}
		}
	}
	return resolved
}

// covers reports whether a finding is no worse than an old one about the same
// subject: no further container, no further failed check, no more over a quota.
func covers(old, f *result.Finding) bool {
	if slices.ContainsFunc(f.Containers, func(name string) bool { return !slices.Contains(old.Containers, name) }) {
		return false
	}
	if len(f.Violations) == 0 {
		return gist(old.Message) == gist(f.Message)
	}
	left := slices.Clone(old.Violations)
	for _, v := range f.Violations {
		i := slices.IndexFunc(left, func(o result.Violation) bool {
			// A policy's checks differ only in their words.
			sameCheck := v.Reason != result.Denied || gist(cmp.Or(o.Detail, old.Message)) == gist(cmp.Or(v.Detail, f.Message))
			return sameCheck && o.Reason == v.Reason && o.Container == v.Container && o.Unindexed() == v.Unindexed() && o.Key == v.Key && !exceeds(v.Excess, o.Excess)
		})
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return true
}

func exceeds(a, b string) bool {
	difference := minus(a, b)
	return difference.Sign() > 0
}

// minus subtracts two quantities, of which an absent one is zero.
func minus(a, b string) resource.Quantity {
	x, _ := resource.ParseQuantity(cmp.Or(a, "0")) // podtailor wrote both
	y, _ := resource.ParseQuantity(cmp.Or(b, "0"))
	x.Sub(y)
	return x
}

// waiveFailures waives the apps that failed in the same way before. It returns
// how many fail no longer.
func waiveFailures(old, r *result.Result, why string) (resolved int) {
	failure := func(app result.App) [3]string {
		return [3]string{app.Name, app.Cluster, gist(cmp.Or(app.Cause, app.Reason))}
	}
	left := map[[3]string]int{}
	failed := failedApps(r)
	for _, app := range old.Apps {
		if app.Status != result.AppFailed {
			continue
		}
		if left[failure(app)]++; !failed[[2]string{app.Name, app.Cluster}] {
			resolved++
		}
	}
	for i, app := range r.Apps {
		if app.Status == result.AppFailed && left[failure(app)] > 0 {
			left[failure(app)]--
			r.Apps[i].Waived = cmp.Or(app.Waived, why)
		}
	}
	return resolved
}

// failedApps holds the name and cluster of each.
func failedApps(r *result.Result) map[[2]string]bool {
	failed := map[[2]string]bool{}
	for _, app := range r.Apps {
		if app.Status == result.AppFailed {
			failed[[2]string{app.Name, app.Cluster}] = true
		}
	}
	return failed
}

// known gathers what result.Since.Known holds.
func known(old, r *result.Result) map[string]bool {
	texts := map[string]bool{}
	for _, text := range old.Assumptions {
		texts[text] = true
	}
	for _, pod := range old.Pods {
		for _, text := range pod.Assumptions {
			texts[text] = true
		}
	}
	for _, ref := range old.NotPredicted {
		texts[ref.String()] = true
	}
	left := map[string]int{}
	for _, message := range errorsOfNoApp(old) {
		left[gist(message)]++
	}
	for _, message := range errorsOfNoApp(r) {
		texts[message] = left[gist(message)] > 0
		left[gist(message)]--
	}
	return texts
}

// errorsOfNoApp are about single objects that could not be judged.
func errorsOfNoApp(r *result.Result) []string {
	reasons := map[string]bool{}
	for _, app := range r.Apps {
		reasons[app.Reason] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Errors), func(message string) bool { return reasons[message] })
}

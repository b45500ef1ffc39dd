package fix

import (
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/proof"
	"podtailor.dev/podtailor/internal/fix/repair"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// unfixed lists all that still stands, each with its reason.
func (f *fixer) unfixed() []result.Unfixed {
	list := f.report.Unfixed
	for _, pod := range f.run.Pods {
		own := len(list)
		if result.Has(pod.Result.Findings, result.Error) || len(f.Want) > 0 || f.asked() {
			list = append(list, f.obstacles[pod]...)
		}
		for _, finding := range pod.Result.Findings {
			if !counts(finding) || len(f.obstacles[pod]) > 0 && f.addressed[pod][tally.RuleOf(finding)] || f.hasOwnReason(pod, finding) {
				continue
			}
			if entry := beyondReach(subjectOf(pod), finding); !slices.ContainsFunc(list[own:], func(other result.Unfixed) bool {
				return other.Subject == entry.Subject && slices.Equal(other.Reasons, entry.Reasons)
			}) {
				list = append(list, entry)
			}
		}
	}
	standing := f.standing()
	for _, failed := range f.unrepaired {
		if slices.ContainsFunc(standing, failed.finding.Same) {
			list = append(list, failed.Unfixed)
		}
	}
	for _, finding := range f.run.Result.Findings {
		if counts(finding) && !f.failed(finding) {
			list = append(list, beyondReach(result.Subject{Object: finding.Object, App: finding.App, Cluster: finding.Cluster}, finding))
		}
	}
	return list
}

func counts(f result.Finding) bool { return f.Severity == result.Error && f.Waived == "" }

// standing lists all errors that count.
func (f *fixer) standing() []result.Finding {
	all := slices.Clone(f.run.Result.Findings)
	for _, pod := range f.run.Result.Pods {
		all = append(all, pod.Findings...)
	}
	return slices.DeleteFunc(all, func(finding result.Finding) bool { return !counts(finding) })
}

func (f *fixer) failed(finding result.Finding) bool {
	return slices.ContainsFunc(f.unrepaired, func(failed failure) bool { return failed.finding.Same(finding) })
}

// hasOwnReason reports whether a pod's finding is listed under a faulty value.
func (f *fixer) hasOwnReason(pod *check.Pod, finding result.Finding) bool {
	return finding.Stage == result.StageValidation && (f.failed(finding) || slices.ContainsFunc(f.run.Result.Findings, func(value result.Finding) bool {
		return value.Stage == result.StageValues && value.Severity == result.Error && value.App == pod.Result.App
	}))
}

// beyondReach explains a finding for which no change was found.
func beyondReach(subject result.Subject, f result.Finding) result.Unfixed {
	rule := tally.RuleOf(f)
	reason, wayOut := fmt.Sprintf("podtailor knows no fix for this refusal by %s", rule), "change the field that its message names"
	switch f.Stage {
	case result.StageVAP, result.StageGatekeeper, result.StageKyverno, result.StageLimitRange, result.StagePodSecurity:
		switch {
		case f.About("resources"):
			reason = fmt.Sprintf("none of the requests and limits that podtailor tried satisfies %s", rule)
			wayOut = "change the field that its message names, or give a size that it allows with --size"
		case f.About("securityContext"):
			reason = fmt.Sprintf("none of the stricter security contexts that podtailor tried satisfies %s", rule)
		case slices.ContainsFunc([]string{"labels", "annotations", "imagePullSecrets"}, f.About):
			reason = fmt.Sprintf("%s asks for a label, an annotation or a pull secret, whose value podtailor cannot know", rule)
			wayOut = "give the pod's labels, annotations or imagePullSecrets in a ClusterPodProfile with --want; set those of the workload itself by hand"
		}
	case result.StageValidation:
		reason = "the object is invalid, and podtailor cannot tell what was meant"
	case result.StageQuota, result.StageCapacity:
		reason, wayOut = tooSmall(f)
	case result.StageScheduler:
		reason = "no node takes the pod, even with the tolerations that podtailor tried: those for the nodes that it selects, and those in its release's values or on its operator"
		wayOut = "select a pool that has room for it, or give its placement with --want"
		if f.Rule == "replicas" {
			reason, wayOut = "its replicas outnumber the nodes that can take them, and fix changes neither", f.Hint
		}
	case result.StageValues, result.StageQuantity:
		reason, wayOut = fmt.Sprintf("podtailor cannot tell what %s was meant to be", f.Path), "correct it by hand"
	}
	if cause := f.CausedBy; cause != nil {
		reason = fmt.Sprintf("the pod is refused for a change that the mutator %s makes, and podtailor never edits a rule", cause.Mutator)
		wayOut = strings.TrimSpace("change the mutator at " + cause.Origin.String() + "\n" + cause.Cure)
	}
	return result.Unfixed{Subject: subject, Reasons: []string{reason}, WayOut: wayOut}
}

// tooSmall explains a quota that is exceeded.
func tooSmall(f result.Finding) (reason, wayOut string) {
	reason, wayOut = "quota "+f.Rule+" is too small", "raise the quota, or lower the sizes or the replicas"
	if f.Stage == result.StageCapacity {
		reason += " for " + f.Path
	}
	var flags []string
	for _, share := range f.Heaviest {
		if share.Defaulted {
			flags = append(flags, fmt.Sprintf("--size %s:%s=SIZE", share.Container, quantity.InQuota(f.Path)))
		}
	}
	if len(flags) > 0 {
		wayOut = "replace a LimitRange's default with " + strings.Join(result.Distinct(flags), " or ") + ", or else " + wayOut
	}
	return reason + ", and fix does not shrink a workload to fit one", wayOut
}

func unrepaired(r repair.Repair, job *proof.Job) result.Unfixed {
	entry := result.Unfixed{Subject: r.Subject, Reasons: job.Ways[0].Passed, WayOut: fmt.Sprintf("make %s %s by hand", r.Edit.Field, r.Edit.To)}
	if job.Why != "" {
		entry.Reasons = append(entry.Reasons, job.Why)
	}
	switch {
	case r.Finding.Stage == result.StageQuantity && r.Part.App.Route.HasPostRenderer():
		entry.WayOut = "deploy it through `podtailor post-render --respell`"
	case r.Finding.Stage != result.StageQuantity && r.Finding.Hint != "":
		entry.WayOut = r.Finding.Hint
	}
	return entry
}

// unrouted explains a change that is known, but has nowhere to be written.
func unrouted(part *route.Part, way *route.Way) result.Unfixed {
	entry := result.Unfixed{Subject: subjectOf(part.Pod), Container: part.Container, Reasons: way.Passed, WayOut: "ask for a setting from whoever makes this pod"}
	via := part.App.Route
	switch {
	case slices.Contains(way.Passed, route.NoWebhook):
		entry.WayOut = "install podtailor's webhook, or turn on MutatingAdmissionPolicies (beta in Kubernetes 1.34), and run fix again"
		if part.Pod.Spawned == nil && via.HasPostRenderer() {
			entry.WayOut += "; --routes post-render needs neither"
		}
	case way.Upstream != "" && via.SkipSchema != "":
		entry.WayOut = "set " + via.SkipSchema + " and run fix again, or ask the chart's maintainers to " + way.Upstream
	case way.Upstream != "":
		entry.WayOut = "skip schema validation and run fix again, or ask the chart's maintainers to " + way.Upstream
	case via.PostRenderer == source.NoPostRenderer && part.App.Release != nil:
		entry.WayOut = "render the chart through Kustomize, which takes patches, or ask the chart's maintainers for a value"
	}
	return entry
}

package doctor

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/result"
)

// examined is a predicted pod, with what the cluster shows of its replicas.
type examined struct {
	*check.Pod
	above   []result.Ref
	manager manager
	// short are the controllers that lack replicas of it, and pending those that do not start.
	short   []*controller
	pending []*pendingPod
	// unmade marks an operator's pod that is missing, with no controller to say why.
	unmade bool
}

func (e *examined) add(f result.Finding) {
	if !slices.ContainsFunc(e.Result.Findings, f.Same) {
		e.Result.Findings = append(e.Result.Findings, f)
	}
}

func (e *examined) isRefused() bool { return result.VerdictOf(e.Result.Findings) == result.Refused }

func observed(stage result.Stage, message string) result.Finding {
	return result.Finding{Stage: stage, Severity: result.Error, Message: message, Origin: result.InCluster}
}

// findCauses adds to a pod's predicted findings what the cluster reports beyond
// them, and the steps that cure each.
func (d *diagnosis) findCauses(ctx context.Context, pod *examined) error {
	r := &pod.Result
	r.Findings = slices.DeleteFunc(r.Findings, func(f result.Finding) bool { return f.Severity == result.Warning })
	var overdrawn []result.Finding
	if r.Observed.Running > 0 && r.Observed.Missing == 0 {
		overdrawn = d.used.overdrawn(pod.Admitted.Pod, r.Namespace)
	}
	if len(r.Findings)+len(overdrawn)+len(pod.short)+len(pod.pending) == 0 && !pod.unmade {
		return nil
	}
	pod.manager = d.managerOf(ctx, pod.Owner)
	predicted := slices.Clone(r.Findings)
	if slices.ContainsFunc(predicted, fixable) {
		d.stepToFix(pod, pod.MeetsUnknownWebhook())
	} else if result.Has(predicted, result.Error) {
		d.stepToSource(pod)
	}
	if slices.ContainsFunc(predicted, func(f result.Finding) bool {
		return f.Stage == result.StageServiceAccount && f.Severity == result.Error
	}) {
		d.step(pod, "Create the service account, if the pod names the right one.", "kubectl", "create", "serviceaccount", pod.Admitted.Pod.Spec.ServiceAccountName, "-n", r.Namespace)
	}
	for _, c := range pod.short {
		if err := d.explainMissing(ctx, pod, c); err != nil {
			return err
		}
	}
	// An operator logs its refusal where no client can read it.
	if pod.unmade && !pod.isRefused() && !d.overQuota(ctx, pod) {
		f := observed(result.StageController, fmt.Sprintf("%s has not made this pod, and no rule refuses it", r.MadeBy))
		f.Hint = "see whether the operator runs and watches this namespace, and read its log"
		pod.add(f)
		d.step(pod, "See what the operator has reported, if anything.", "kubectl", "describe", strings.ToLower(r.Owner.Kind)+"."+pod.Owner.Group(), r.Owner.Name, "-n", pod.Owner.GetNamespace())
	}
	d.explainPending(ctx, pod, predicted)
	for _, f := range overdrawn {
		pod.add(f)
		d.stepToRaise(ctx, pod, f.Rule, f, 1)
	}
	return nil
}

// overQuota judges a missing pod against the use of this moment.
func (d *diagnosis) overQuota(ctx context.Context, pod *examined) bool {
	findings := d.quotas.Validate(ctx, &pod.Admitted.Request).Findings
	for _, f := range findings {
		f.Severity, f.Hint = result.Error, ""
		pod.add(f)
		d.stepToRaise(ctx, pod, f.Rule, f, pod.Result.Observed.Missing)
	}
	return len(findings) > 0
}

var exceeded = regexp.MustCompile(`(persistentvolumeclaims|pods) "[^"]*" is forbidden: exceeded quota: ([^,]+),`)

func (d *diagnosis) explainMissing(ctx context.Context, pod *examined, c *controller) error {
	message, stands := c.refusal()
	f, over, predicted := live.Refusal(message), exceeded.FindStringSubmatch(message), pod.isRefused()
	// A StatefulSet with a pod that is not ready is not trying, whatever it met before.
	if !stands && c.GetKind() == "StatefulSet" && c.unready != "" && c.text("spec", "podManagementPolicy") != "Parallel" {
		message = ""
	}
	unknown := live.Unpredicted(&pod.Result, f)
	switch {
	case predicted && (!stands || live.Explains(pod.Result.Findings, f)) && len(unknown) == 0:
		return nil
	case message == "":
		// A pod that does not start is cause enough for those after it.
		if len(pod.pending) == 0 && (c.unready != "" || !d.overQuota(ctx, pod)) {
			pod.add(observed(result.StageController, c.waitsFor()))
			d.step(pod, "See what the cluster has reported.", "kubectl", "describe", strings.ToLower(c.GetKind()), c.GetName(), "-n", c.GetNamespace())
		}
		return nil
	case over != nil && over[1] == "pods" && d.overQuota(ctx, pod):
		return nil
	}
	byWebhook, err := d.needsWebhook(ctx, pod, f)
	switch {
	case err != nil:
		return err
	case byWebhook:
		f.Hint = "a profile would cure this, and did not act, so podtailor's webhook is probably not answering"
		pod.Result.Changes = slices.DeleteFunc(pod.Result.Changes, func(c result.Change) bool { return c.Mutator.Stage == result.StageProfile })
		f.Violations = nil // no setting of the workload is to blame
		d.stepToWebhook(pod)
		d.stepToRetry(pod, c)
	case len(unknown) > 0 && pod.MeetsUnknownWebhook():
		f.Hint = live.UnknownInjector + " adds container " + strings.Join(unknown, " and ")
		d.stepToFix(pod, true)
	case over != nil && over[1] != "pods":
		d.stepToRaise(ctx, pod, over[2], f, c.missing())
	case f.Stage == result.StageServer || pod.MeetsUnknownWebhook():
		if name := live.FailedWebhook(message); name != "" {
			f.Hint = fmt.Sprintf("webhook %s does not answer, and its failure policy refuses the pod; the workload needs no change", name)
		} else {
			d.stepToSource(pod)
		}
	case !predicted && pod.Result.Verdict != result.VerdictUndecided:
		f.Hint, f.Violations = "the rules that podtailor sees no longer refuse the pod", nil
		d.stepToRetry(pod, c)
	}
	pod.Result.Findings = slices.Insert(pod.Result.Findings, 0, f)
	return nil
}

// needsWebhook reports whether a refusal is what the pod gets without its profiles.
func (d *diagnosis) needsWebhook(ctx context.Context, pod *examined, refusal result.Finding) (bool, error) {
	if !hasProfile(pod) {
		return false, nil
	}
	bare, err := pod.WithoutProfiles(ctx)
	return err == nil && live.Explains(bare.Result.Findings, refusal), err
}

func hasProfile(pod *examined) bool {
	return slices.ContainsFunc(pod.Result.Changes, func(c result.Change) bool { return c.Mutator.Stage == result.StageProfile })
}

func (d *diagnosis) explainPending(ctx context.Context, pod *examined, predicted []result.Finding) {
	foreseen := slices.ContainsFunc(predicted, func(f result.Finding) bool { return f.Severity == result.Error && f.Stage == result.StageScheduler })
	var outdated []string
	for _, p := range pod.pending[:min(len(pod.pending), mostPending)] {
		f := p.cause
		switch {
		case p.unschedulable && foreseen:
			continue
		case !result.Has(predicted, result.Error) && d.isOutdated(ctx, pod, p):
			f.Hint = "this pod is older than the present template or rules, and nothing replaces it while it is pending"
			if hasProfile(pod) && p.Annotations[v1alpha1.ChangesAnnotation] == "" {
				f.Hint = "no profile acted on this pod: it is older than its profile, or podtailor's webhook did not answer"
			}
			outdated = append(outdated, p.Name)
		case f.Stage == result.StageKubelet:
			d.stepToStart(pod, f)
		case p.unschedulable && live.LacksRoom(f.Message):
			f.Hint = "the nodes that would take the pod are full: add a node, or lower the requests of this pod or of others"
			d.stepToSource(pod)
		default:
			d.stepToSource(pod)
		}
		// Replicas mostly wait for one reason, in words that differ only by their names.
		if !slices.ContainsFunc(pod.Result.Findings, func(other result.Finding) bool {
			return other.Origin == f.Origin && other.Stage == f.Stage && other.Hint == f.Hint
		}) {
			pod.add(f)
		}
	}
	if len(outdated) > 0 {
		pod.Result.Steps = append(pod.Result.Steps, result.Step{Text: "Delete the pod, and its controller makes it anew.", Command: d.client.DeletePods(pod.Result.Namespace, outdated)})
	}
}

// mostPending bounds how many replicas of one pod are looked into.
const mostPending = 50

// isOutdated reports whether a pod that was created now would fare better than a pending one.
func (d *diagnosis) isOutdated(ctx context.Context, pod *examined, p *pendingPod) bool {
	owner := metav1.GetControllerOfNoCopy(p.Pod)
	if owner == nil {
		return false
	}
	if set := d.seen.controllers[owner.UID]; set != nil && set.GetKind() == "StatefulSet" {
		if revision := set.text("status", "updateRevision"); revision != "" && revision != p.Labels[appsv1.StatefulSetRevisionLabel] {
			return true
		}
	}
	return p.unschedulable && result.Has(pod.Schedule(ctx, p.Pod), result.Error)
}

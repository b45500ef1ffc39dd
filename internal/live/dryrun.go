package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// DryRun sends each predicted pod to the server as a dry run, and brings the
// server's answer into the result wherever it differs from the prediction.
func (c *Client) DryRun(ctx context.Context, run *check.Run) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, pod := range run.Pods {
		group.Go(func() error {
			stored, err := c.send(ctx, pod)
			if _, answered := errors.AsType[*apierrors.StatusError](err); err != nil && (!answered || isRBAC(err)) {
				return fmt.Errorf("dry-run pod %s/%s: %w", pod.Result.Namespace, pod.Result.Name, err)
			}
			if err == nil {
				admitted(ctx, pod, stored)
			} else {
				refused(pod, err)
			}
			pod.Settle()
			return nil
		})
	}
	return group.Wait()
}

func isRBAC(err error) bool {
	return apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) && strings.Contains(err.Error(), "cannot create resource")
}

func (c *Client) send(ctx context.Context, pod *check.Pod) (*corev1.Pod, error) {
	object := &unstructured.Unstructured{Object: fieldpath.Keys("metadata", "resourceVersion").Delete(pod.Submitted)}
	pods := c.dynamic.Resource(corev1.SchemeGroupVersion.WithResource("pods")).Namespace(pod.Result.Namespace)
	options := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}
	answer, err := pods.Create(ctx, object, options)
	if apierrors.IsAlreadyExists(err) { // the running copy holds the name
		object = object.DeepCopy()
		object.SetGenerateName(object.GetName() + "-")
		object.SetName("")
		answer, err = pods.Create(ctx, object, options)
	}
	if err != nil {
		return nil, err
	}
	stored := &corev1.Pod{}
	return stored, runtime.DefaultUnstructuredConverter.FromUnstructured(answer.Object, stored)
}

// aboutThePod tells the findings that a dry run of the pod puts to the test:
// not those on its owner or placement, nor those of rules yet to be applied.
func aboutThePod(f result.Finding) bool {
	return f.Object == result.Ref{} && f.Stage != result.StageScheduler && f.Stage != result.StageProducer &&
		(f.Origin == result.InCluster || f.Origin == result.Origin{})
}

func admitted(ctx context.Context, pod *check.Pod, stored *corev1.Pod) {
	out := &pod.Result
	asked := pod.UnknownWebhooks()
	out.Assumptions = slices.DeleteFunc(out.Assumptions, func(text string) bool { return slices.Contains(asked.Assumptions, text) })
	out.Gaps = slices.DeleteFunc(out.Gaps, func(gap result.Gap) bool { return slices.Contains(asked.Gaps, gap) })
	out.Findings = slices.DeleteFunc(out.Findings, func(f result.Finding) bool { return slices.ContainsFunc(asked.Findings, f.Same) })
	out.Assumptions = append(out.Assumptions, "the server admitted this pod as a dry run, sent by you rather than by its controller")
	differences := adopt(stored, out)

	var findings []result.Finding
	for _, f := range out.Findings {
		switch {
		case f.Stage == result.StageScheduler && f.Rule == "" && len(differences) > 0:
			continue // judged anew below
		case f.Severity == result.Warning || !aboutThePod(f) || f.UnknownRequester:
		case f.Severity == result.Undecided:
			continue
		case len(differences) > 0:
			f.Severity, f.Hint = result.Warning, "this was predicted, but the server changed the pod and admitted it"
		default:
			// The same pod passed, which a policy that exempts you would explain.
			f.Severity, f.Hint = result.Undecided, "this was predicted, but the server admitted the same pod from you"
		}
		findings = append(findings, f)
	}
	if len(differences) > 0 {
		findings = append(findings, result.Finding{
			Stage: result.StageServer, Severity: result.Warning,
			Message: "the server's pod differs from the prediction: " + strings.Join(differences, "; "),
		})
		findings = append(findings, pod.Schedule(ctx, stored)...)
	}
	out.Findings = findings
}

// adopt gives the result the server's containers, and says how they differ.
func adopt(stored *corev1.Pod, out *result.Pod) (differences []string) {
	predicted := out.Containers
	out.Containers, out.QOS = nil, stored.Status.QOSClass
	for c, role := range result.Containers(&stored.Spec) {
		container := result.Container{Name: c.Name, AddedBy: "a webhook"}
		if i := slices.IndexFunc(predicted, func(p result.Container) bool { return p.Name == c.Name }); i < 0 {
			differences = append(differences, fmt.Sprintf("it also has container %s", c.Name))
		} else if container = predicted[i]; !equality.Semantic.DeepEqual(container.Resources, c.Resources) {
			differences = append(differences, fmt.Sprintf("container %s has other resources", c.Name))
		}
		container.Role, container.Resources = role, c.Resources
		out.Containers = append(out.Containers, container)
	}
	for _, p := range predicted {
		if !slices.ContainsFunc(out.Containers, func(c result.Container) bool { return c.Name == p.Name }) {
			differences = append(differences, fmt.Sprintf("it lacks container %s", p.Name))
		}
	}
	return differences
}

func refused(pod *check.Pod, err error) {
	out, stage := &pod.Result, StageOf(err.Error())
	if slices.ContainsFunc(out.Findings, func(f result.Finding) bool { return f.Severity == result.Error && f.Stage == stage }) {
		return
	}
	if reason := noVerdict(pod, err); reason != "" {
		out.Assumptions = append(out.Assumptions, "the dry run gave no verdict, since "+reason)
		return
	}
	out.Findings = slices.Insert(out.Findings, 0, result.Finding{
		Stage: stage, Severity: result.Error, Message: err.Error(), Origin: result.InCluster,
		Hint: "the server refused a dry run for this, which was not predicted",
	})
}

// noVerdict says why a refusal would not happen at deploy time, if so.
func noVerdict(pod *check.Pod, err error) string {
	message, spec, namespace := err.Error(), &pod.Admitted.Pod.Spec, pod.Result.Namespace
	switch {
	case apierrors.IsNotFound(err):
		return fmt.Sprintf("namespace %q does not exist yet", namespace)
	case apierrors.IsTooManyRequests(err), apierrors.IsTimeout(err), apierrors.IsServiceUnavailable(err), strings.Contains(message, "does not support dry run"):
		return "the server answered: " + message
	case strings.Contains(message, "error looking up service account") && (pod.Spawned != nil || spec.ServiceAccountName == "default" || pod.Awaits("", "ServiceAccount", namespace, spec.ServiceAccountName)):
		return fmt.Sprintf("ServiceAccount %q does not exist yet", spec.ServiceAccountName)
	case strings.Contains(message, "no PriorityClass with name") && pod.Awaits("scheduling.k8s.io", "PriorityClass", "", spec.PriorityClassName):
		return fmt.Sprintf("PriorityClass %q does not exist yet", spec.PriorityClassName)
	case strings.Contains(message, "pod rejected: RuntimeClass") && spec.RuntimeClassName != nil && pod.Awaits("node.k8s.io", "RuntimeClass", "", *spec.RuntimeClassName):
		return fmt.Sprintf("RuntimeClass %q does not exist yet", *spec.RuntimeClassName)
	case strings.Contains(message, "exceeded quota") && pod.HoldsQuota():
		return "the running copy holds the quota"
	}
	return ""
}

// StageOf tells from a server's message which stage refused a pod.
func StageOf(message string) result.Stage {
	for _, sign := range []struct {
		text  string
		stage result.Stage
	}{
		{"gatekeeper.sh", result.StageGatekeeper}, {"kyverno", result.StageKyverno}, {"admission webhook", result.StageServer},
		{"ValidatingAdmissionPolicy", result.StageVAP}, {"violates PodSecurity", result.StagePodSecurity},
		{"failed quota", result.StageQuota}, {"exceeded quota", result.StageQuota},
		{" usage per ", result.StageLimitRange}, {"limit to request ratio", result.StageLimitRange},
		{"service account", result.StageServiceAccount}, {"PriorityClass", result.StagePriority}, {"RuntimeClass", result.StageRuntimeClass},
		{" is invalid: ", result.StageValidation}, {"cannot be handled as", result.StageValidation},
	} {
		if strings.Contains(message, sign.text) {
			return sign.stage
		}
	}
	return result.StageServer
}

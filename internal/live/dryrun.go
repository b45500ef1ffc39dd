package live

import (
	"context"
	"errors"
	"fmt"
	"regexp"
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

var dryRun = []string{metav1.DryRunAll}

// DryRun sends each predicted pod and each object of the inputs to the server as a
// dry run, and brings the server's answer into the result wherever it differs from
// the prediction. deleted are the objects that the user is told to delete first.
func (c *Client) DryRun(ctx context.Context, run *check.Run, deleted ...result.Ref) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, pod := range run.Pods {
		group.Go(func() error {
			stored, refusal, err := c.sendPod(ctx, pod)
			switch {
			case err != nil:
				return err
			case refusal != nil:
				refused(pod, refusal)
			default:
				admitted(ctx, pod, stored)
			}
			pod.Settle()
			return nil
		})
	}
	objects := run.Deployed()
	answers := make([]error, len(objects))
	for i, d := range objects {
		group.Go(func() error {
			answers[i] = c.sendObject(ctx, d, slices.Contains(deleted, d.Object.Ref()))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, answer := range answers {
		if answer != nil {
			if err := objectRefused(run, objects[i], answer); err != nil {
				return err
			}
		}
	}
	return nil
}

// rbacRefusal matches the end of what an authorizer says, after the user's name.
var rbacRefusal = regexp.MustCompile(`" cannot \w+ resource "|is attempting to grant RBAC permissions`)

func isRBAC(err error) bool {
	return apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) && rbacRefusal.MatchString(err.Error())
}

// isPassing tells an answer that is about the server or the dry run, and not the object.
func isPassing(err error) bool {
	return apierrors.IsTooManyRequests(err) || apierrors.IsTimeout(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsConflict(err) ||
		strings.Contains(err.Error(), "does not support dry run")
}

// sendPod returns the server's pod, or its refusal, or the error that kept it from answering.
func (c *Client) sendPod(ctx context.Context, pod *check.Pod) (stored *corev1.Pod, refusal, err error) {
	stored, err = c.create(ctx, pod.Result.Namespace, pod.Submitted)
	if err != nil && pod.AwaitsChange() {
		stored, err = c.create(ctx, pod.Result.Namespace, asChanged(pod))
		pod.Result.Assumptions = result.Distinct(append(pod.Result.Assumptions, "the cluster lacks a profile or policy that changes this pod, so the dry run sent the pod as changed"))
	}
	if _, answered := errors.AsType[*apierrors.StatusError](err); err != nil && (!answered || isRBAC(err)) {
		return nil, nil, fmt.Errorf("dry-run pod %s/%s: %w", pod.Result.Namespace, pod.Result.Name, err)
	}
	return stored, err, nil
}

// asChanged is the pod with the changes of the rules that the server lacks so far.
func asChanged(pod *check.Pod) map[string]any {
	content := pod.Submitted
	paths := []fieldpath.Path{fieldpath.Keys("metadata", "labels"), fieldpath.Keys("metadata", "annotations")}
	for _, key := range []string{"containers", "initContainers", "volumes", "tolerations", "nodeSelector", "securityContext", "imagePullSecrets"} {
		paths = append(paths, fieldpath.Keys("spec", key))
	}
	for _, path := range paths {
		if value, ok := path.Get(pod.Admitted.Object.Object); ok {
			content = path.Set(content, value)
		}
	}
	return content
}

func (c *Client) create(ctx context.Context, namespace string, pod map[string]any) (*corev1.Pod, error) {
	object := &unstructured.Unstructured{Object: fieldpath.Keys("metadata", "resourceVersion").Delete(pod)}
	pods := c.dynamic.Resource(corev1.SchemeGroupVersion.WithResource("pods")).Namespace(namespace)
	options := metav1.CreateOptions{DryRun: dryRun}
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

// forgetDoubts drops what was said of unknown webhooks, once they have had their say.
func forgetDoubts(pod *check.Pod) {
	out, asked := &pod.Result, pod.UnknownWebhooks()
	out.Assumptions = slices.DeleteFunc(out.Assumptions, func(text string) bool { return slices.Contains(asked.Assumptions, text) })
	out.Gaps = slices.DeleteFunc(out.Gaps, func(gap result.Gap) bool { return slices.Contains(asked.Gaps, gap) })
	out.Findings = slices.DeleteFunc(out.Findings, func(f result.Finding) bool { return slices.ContainsFunc(asked.Findings, f.Same) })
}

func admitted(ctx context.Context, pod *check.Pod, stored *corev1.Pod) {
	forgetDoubts(pod)
	out := &pod.Result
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
	out, f := &pod.Result, Refusal(err.Error())
	if Explains(out.Findings, f) {
		return
	}
	if reason := noVerdict(pod, err); reason != "" {
		out.Assumptions = append(out.Assumptions, "the dry run gave no verdict, since "+reason)
		return
	}
	forgetDoubts(pod)
	f.Hint = "the server refused a dry run for this, which was not predicted"
	if names := Unpredicted(out, f); len(names) > 0 {
		f.Hint = UnknownInjector + " adds container " + strings.Join(names, " and ")
	}
	out.Findings = slices.Insert(out.Findings, 0, f)
}

// noVerdict says why a refusal would not happen at deploy time, if so.
func noVerdict(pod *check.Pod, err error) string {
	message, spec, namespace := err.Error(), &pod.Admitted.Pod.Spec, pod.Result.Namespace
	switch {
	case apierrors.IsNotFound(err):
		return fmt.Sprintf("namespace %q does not exist yet", namespace)
	case isPassing(err), pod.AwaitsChange() && apierrors.IsInvalid(err) && strings.Contains(message, "Duplicate value"): // an injector added its container again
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

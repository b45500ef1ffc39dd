package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"podtailor.dev/podtailor/internal/admit/scheduler"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Obstacles warns of what would keep a pod pending today, though the rules let it
// run: nodes that are full, and volume claims that cannot be bound where it may go.
func (c *Client) Obstacles(ctx context.Context, run *check.Run, set *rules.Set) error {
	pods := slices.DeleteFunc(slices.Clone(run.Pods), func(pod *check.Pod) bool { return pod.Result.Verdict == result.Unschedulable })
	if len(pods) == 0 {
		return nil
	}
	for _, look := range []struct {
		what string
		warn func(context.Context, []*check.Pod, *rules.Set) error
	}{{"a node has room today", c.warnOfFullNodes}, {"volume claims can be bound", c.warnOfClaims}} {
		if err := look.warn(ctx, pods, set); apierrors.IsForbidden(err) {
			run.Result.Assumptions = append(run.Result.Assumptions, fmt.Sprintf("podtailor assumes that %s, since it could not %v", look.what, err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func warn(pod *check.Pod, format string, args ...any) {
	pod.Result.Findings = append(pod.Result.Findings, result.Finding{Stage: result.StageScheduler, Severity: result.Warning, Message: fmt.Sprintf(format, args...)})
	pod.Settle()
}

// warnOfFullNodes places each pod on nodes that have only what is free now.
func (c *Client) warnOfFullNodes(ctx context.Context, pods []*check.Pod, set *rules.Set) error {
	if len(set.OfKind("", "Node")) == 0 {
		return nil
	}
	taken, predicted := map[string]corev1.ResourceList{}, byNamespace(pods)
	err := c.EachPod(ctx, "", func(existing *corev1.Pod) {
		// The replicas that the inputs replace give up their room.
		if node := existing.Spec.NodeName; node != "" && !slices.ContainsFunc(predicted[existing.Namespace], func(pod *check.Pod) bool { return isReplica(existing, pod) }) {
			requests := resourcehelper.PodRequests(existing, resourcehelper.PodResourcesOptions{})
			requests[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
			taken[node] = quotav1.Add(taken[node], requests)
		}
	})
	if err != nil {
		return err
	}
	var nodes []*manifest.Object
	for _, o := range set.OfKind("", "Node") {
		var node corev1.Node
		if err := o.Decode(&node); err != nil {
			return err
		}
		free := map[string]any{}
		for name, amount := range quotav1.SubtractWithNonNegativeResult(node.Status.Allocatable, taken[node.Name]) {
			free[string(name)] = amount.String()
		}
		nodes = append(nodes, o.With(fieldpath.Keys("status", "allocatable"), free))
	}
	today, err := scheduler.New(set.With(nodes...))
	if err != nil {
		return err
	}
	for _, pod := range pods {
		var lacks []string
		for _, f := range today.Validate(ctx, &pod.Admitted.Request).Findings {
			for _, v := range f.Violations {
				if name, ok := strings.CutPrefix(v.Field, "resources.requests"); ok && v.Reason == result.AboveMaximum {
					lacks = append(lacks, fmt.Sprintf("too little %s is free (at most %s)", strings.Trim(name, `.["]`), v.Bound))
				}
			}
		}
		if len(lacks) > 0 {
			warn(pod, "no node has room for the pod today: %s; it stays pending unless a node is added or other pods give way", strings.Join(lacks, ", and "))
		}
	}
	return nil
}

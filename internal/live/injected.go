package live

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// UnknownInjector stands for whoever adds a container that nothing predicted.
const UnknownInjector = "a webhook that podtailor does not know"

// Injectors finds the containers that unknown webhooks add to predicted pods, and
// returns producers that add them too. A dry run shows them when it is admitted.
// Otherwise a running replica may, or the refusal names them. known is how many
// such producers the run has already.
func (c *Client) Injectors(ctx context.Context, run *check.Run, known int) ([]*manifest.Object, error) {
	pods := slices.DeleteFunc(slices.Clone(run.Pods), func(pod *check.Pod) bool { return !pod.MeetsUnknownWebhook() })
	replicas, err := c.replicas(ctx, pods)
	if err != nil {
		return nil, err
	}
	var producers []*manifest.Object
	for _, pod := range pods {
		stored, refusal, err := c.sendPod(ctx, pod)
		if err != nil {
			return nil, err
		}
		if refusal != nil {
			stored = asRefused(pod, Refusal(refusal.Error()), replicas[pod])
		}
		var added []any
		for container, role := range result.Containers(&stored.Spec) {
			if !slices.ContainsFunc(pod.Result.Containers, func(own result.Container) bool { return own.Name == container.Name }) {
				added = append(added, entryFor(container, role))
			}
		}
		if len(added) > 0 {
			producers = append(producers, injector(pod, added, known+len(producers)+1))
		}
	}
	return producers, nil
}

// asRefused is the newest replica, with a stand-in for each container that only the refusal knows.
func asRefused(pod *check.Pod, refusal result.Finding, replicas []*corev1.Pod) *corev1.Pod {
	out := &corev1.Pod{}
	if len(replicas) > 0 {
		out = slices.MaxFunc(replicas, func(a, b *corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }).DeepCopy()
	}
	for _, name := range Unpredicted(&pod.Result, refusal) {
		has := func(c corev1.Container) bool { return c.Name == name }
		if slices.ContainsFunc(slices.Concat(out.Spec.InitContainers, out.Spec.Containers), has) || len(pod.Admitted.Pod.Spec.Containers) == 0 {
			continue
		}
		// It is as good as the pod's own in all that the server did not complain of.
		like := pod.Admitted.Pod.Spec.Containers[0]
		standIn := corev1.Container{Name: name, Image: like.Image}
		if refusal.Stage != result.StagePodSecurity {
			standIn.SecurityContext = like.SecurityContext
		}
		out.Spec.Containers = append(out.Spec.Containers, standIn)
	}
	return out
}

// entryFor keeps of a container what fix can change. The rest may hold secrets, or
// need volumes.
func entryFor(c *corev1.Container, role result.Role) map[string]any {
	var add map[string]any
	_ = manifest.Convert(corev1.Container{Name: c.Name, Image: c.Image, Resources: c.Resources, SecurityContext: c.SecurityContext}, &add) // API types always convert
	delete(add, "name")
	return map[string]any{"name": c.Name, "role": string(role), "add": add}
}

// injector is a producer that adds containers to one pod.
func injector(pod *check.Pod, containers []any, n int) *manifest.Object {
	sent := manifest.New(pod.Submitted, result.Origin{})
	conditions := []string{
		"namespaceObject.metadata.name == " + strconv.Quote(pod.Result.Namespace),
		fmt.Sprintf("object.metadata.?name.orValue('') == %q", sent.GetName()),
	}
	// A Deployment's pod has the hash of its template in its name, which a fix changes.
	if strings.HasPrefix(sent.GetGenerateName(), pod.Result.Name) {
		conditions[1] = fmt.Sprintf("object.metadata.?generateName.orValue('').startsWith(%q)", pod.Result.Name)
	}
	for key, value := range manifest.New(pod.Template(), result.Origin{}).GetLabels() {
		conditions = append(conditions, fmt.Sprintf("object.metadata.?labels[?%q].orValue('') == %q", key, value))
	}
	return manifest.New(map[string]any{
		"apiVersion": v1alpha1.APIVersion, "kind": "PodProducer",
		"metadata": map[string]any{"name": fmt.Sprintf("unknown-webhook-%d", n)},
		"spec": map[string]any{
			"title":   UnknownInjector,
			"webhook": map[string]any{"configuration": "~unknown", "keys": []any{"*"}, "when": strings.Join(conditions, " && ")},
			"inject":  []any{map[string]any{"containers": containers}},
		},
	}, result.InCluster)
}

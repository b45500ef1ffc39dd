package route

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/yamledit"
)

// profileFile holds a profile for each group of parts, which are of one pod and one kind of profile.
func profileFile(route result.Route, pods [][]*Part) ([]byte, error) {
	header := "# These profiles act only in a cluster that runs podtailor's webhook.\n"
	if route == result.RoutePostRender {
		header = "# These profiles act only through `podtailor post-render --profiles`.\n"
	}
	if route == result.RoutePolicy {
		header = "# This policy does what these profiles say, and needs no webhook.\n"
	}
	var documents [][]byte
	taken, bodies := map[[2]string]bool{}, map[string]bool{}
	for _, parts := range pods {
		for parts := range slices.Chunk(parts, v1alpha1.MaxContainerRules) {
			pod := parts[0].Pod
			kind, namespace := v1alpha1.PodProfileKind, fieldpath.Keys("metadata", "namespace")
			if parts[0].isClusterWide() {
				kind, namespace = v1alpha1.ClusterPodProfileKind, fieldpath.Keys("spec", "namespaceSelector", "matchLabels", corev1.LabelMetadataName)
			}
			edits := slices.Concat([]yamledit.Edit{{Path: namespace, Value: pod.Result.Namespace}}, selection(pod, route), inProfile(parts))
			// The same pod in two clusters needs one profile.
			body := quantity.Text(edits)
			if bodies[body] {
				continue
			}
			document, err := yamledit.Apply(nil, yamledit.Locator{}, append([]yamledit.Edit{
				{Path: fieldpath.Keys("apiVersion"), Value: v1alpha1.APIVersion},
				{Path: fieldpath.Keys("kind"), Value: kind},
				{Path: fieldpath.Keys("metadata", "name"), Value: freeName(pod, route, kind, taken)},
			}, edits...))
			if err != nil {
				return nil, err
			}
			documents, bodies[body] = append(documents, document), true
		}
	}
	return append([]byte(header), bytes.Join(documents, []byte("---\n"))...), nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// freeName is the pod's name, unless a profile has it.
func freeName(pod *check.Pod, route result.Route, kind string, taken map[[2]string]bool) string {
	namespace, name := pod.Result.Namespace, pod.Result.Name
	if kind == v1alpha1.ClusterPodProfileKind {
		namespace, name = "", namespace+"-"+name
	}
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	name = cmp.Or(strings.Trim(name[:min(len(name), 200)], "-"), "pod")
	if route == result.RoutePostRender {
		name += "-template"
	}
	free := name
	for n := 2; taken[[2]string{namespace, free}] || pod.Cluster.Rules.Get(v1alpha1.Group, kind, namespace, free) != nil; n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	taken[[2]string{namespace, free}] = true
	return free
}

// fleeting matches the labels that change with an upgrade, a rollout or a
// replica. A profile that selected by one would soon select nothing.
var fleeting = regexp.MustCompile(`(?i)version|hash|checksum|revision|chart$|uid$|pod-name$|-index$|managed-by$|heritage$|/ready$|/shard$|/replica$`)

// selection selects the pod by all of its lasting labels.
func selection(pod *check.Pod, route result.Route) []yamledit.Edit {
	labels := manifest.New(pod.Template(), result.Origin{}).GetLabels()
	maps.DeleteFunc(labels, func(key, _ string) bool {
		_, selects := fieldpath.Keys("spec", "selector", "matchLabels", key).Get(pod.Owner.Object)
		return fleeting.MatchString(key) && !selects || pod.Spawned != nil && isStandIn(pod, key)
	})
	kind := pod.Owner.GetKind()
	if len(labels) == 0 && kind == "Job" && route != result.RoutePostRender {
		labels = map[string]string{batchv1.JobNameLabel: pod.Owner.GetName()}
	}
	var edits []yamledit.Edit
	if len(labels) > 0 {
		edits = append(edits, yamledit.Edit{Path: fieldpath.Keys("spec", "podSelector", "matchLabels"), Value: labels})
	}
	if pod.Spawned == nil {
		edits = append(edits, yamledit.Edit{Path: fieldpath.Keys("spec", "ownerKinds"), Value: []string{strings.TrimPrefix(kind, "Cron")}})
	}
	return edits
}

// isStandIn reports whether a spawned pod's label may differ in the real pod.
func isStandIn(pod *check.Pod, label string) bool {
	return slices.ContainsFunc(pod.Spawned.Approximate, func(at fieldpath.Path) bool {
		return slices.Equal(at, fieldpath.Keys("metadata", "labels", label))
	})
}

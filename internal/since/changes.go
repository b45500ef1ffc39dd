package since

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// podChanges lists the pods that differ, those with other verdicts or sizes
// first. Of an app that fails on one side, nothing is known.
func podChanges(before, after *check.Run) []result.PodChange {
	unknown := failedApps(&before.Result)
	maps.Copy(unknown, failedApps(&after.Result))
	identity := func(p *result.Pod) [5]string { return [5]string{p.Cluster, p.App, p.Namespace, p.Owner.Kind, p.Name} }
	left := map[[5]string]*check.Pod{}
	for _, pod := range before.Pods {
		left[identity(&pod.Result)] = pod
	}
	changes, seen := []result.PodChange{}, map[[5]string]bool{}
	// Where one app spells a pod twice, the last counts on both sides.
	for i, pod := range slices.Backward(slices.Concat(before.Pods, after.Pods)) {
		r := &pod.Result
		id := identity(r)
		if seen[id] {
			continue
		}
		seen[id] = true
		change := result.PodChange{Namespace: r.Namespace, Name: r.Name, App: r.App, Cluster: r.Cluster}
		switch old := left[id]; {
		case old != nil && i >= len(before.Pods):
			change.Change, change.Fields, change.Others = "changed", fieldChanges(facts(&old.Result), facts(r)), otherChanges(old, pod)
		case unknown[[2]string{r.App, r.Cluster}]:
		case old == nil:
			change.Change, change.Fields = "added", fieldChanges(nil, facts(r))
		default:
			change.Change, change.Fields = "removed", fieldChanges(facts(r), nil)
		}
		if len(change.Fields)+len(change.Others) > 0 {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, func(a, b result.PodChange) int {
		return cmp.Or(min(len(b.Fields), 1)-min(len(a.Fields), 1), slices.Compare([]string{a.Cluster, a.Namespace, a.Name, a.App}, []string{b.Cluster, b.Namespace, b.Name, b.App}))
	})
	return changes
}

// facts are the values of a pod that a reviewer weighs.
func facts(pod *result.Pod) map[string]string {
	replicas := fmt.Sprintf("%d or more", pod.Count.Min)
	if most := pod.Count.Max; most != nil && *most == pod.Count.Min {
		replicas = fmt.Sprint(*most)
	} else if most != nil {
		replicas = fmt.Sprintf("%d to %d", pod.Count.Min, *most)
	}
	values := map[string]string{"verdict": string(pod.Verdict), "replicas": replicas, "QoS": string(pod.QOS)}
	for _, c := range pod.Containers {
		for list, amounts := range map[string]corev1.ResourceList{"requests": c.Resources.Requests, "limits": c.Resources.Limits} {
			for name, amount := range amounts {
				values[fmt.Sprintf("%s.%s of %s", list, name, c.Name)] = amount.String()
			}
		}
	}
	return values
}

func fieldChanges(before, after map[string]string) []result.FieldChange {
	var changes []result.FieldChange
	fields := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(fields)
	// This order has the verdict first, and requests before limits.
	for _, field := range slices.Backward(slices.Compact(fields)) {
		if before[field] != after[field] {
			changes = append(changes, result.FieldChange{Field: field, Before: before[field], After: after[field]})
		}
	}
	return changes
}

// otherChanges gives paths only, since a value may be a secret.
func otherChanges(before, after *check.Pod) []string {
	var paths []string
	for _, path := range after.ChangedSince(before) {
		// A server fills in the rest anew each time.
		written := path.HasPrefix(fieldpath.Keys("spec")) || path.HasPrefix(fieldpath.Keys("metadata", "labels")) || path.HasPrefix(fieldpath.Keys("metadata", "annotations"))
		if written && !slices.ContainsFunc(path, func(step fieldpath.Step) bool { return step.Key == "resources" }) {
			paths = append(paths, path.String())
		}
	}
	return paths
}

func quotaChanges(before, after []result.QuotaUse) []result.QuotaChange {
	var order []result.QuotaUse
	sides := map[result.QuotaUse]*result.QuotaChange{}
	for i, use := range slices.Concat(before, after) {
		key := result.QuotaUse{Cluster: use.Cluster, Namespace: use.Namespace, Name: use.Name, Resource: use.Resource}
		if sides[key] == nil {
			order, sides[key] = append(order, key), &result.QuotaChange{Before: key, After: key}
		}
		if i < len(before) {
			sides[key].Before = use
		} else {
			sides[key].After = use
		}
	}
	changes := []result.QuotaChange{}
	for _, key := range order {
		c := *sides[key]
		if c.Before.Min == c.After.Min && c.Before.Max == c.After.Max && c.Before.Hard == c.After.Hard {
			continue
		}
		delta := minus(c.After.Min, c.Before.Min)
		if c.Delta = delta.String(); delta.Sign() >= 0 {
			c.Delta = "+" + c.Delta
		}
		changes = append(changes, c)
	}
	return changes
}

package diff

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// AddPods adds how predicted pods and quota use differ between two checks.
func (r *Report) AddPods(before, after *result.Result) {
	r.Pods = match(pods(before), pods(after), nil)
	r.Quotas = match(quotas(before), quotas(after), nil)
}

func pods(r *result.Result) []subject {
	var subjects []subject
	for _, pod := range r.Pods {
		most := any("unbounded")
		if pod.Count.Max != nil {
			most = *pod.Count.Max
		}
		content := map[string]any{
			"verdict": string(pod.Verdict),
			"qos":     string(pod.QOS),
			"count":   map[string]any{"min": pod.Count.Min, "max": most},
		}
		for _, container := range pod.Containers {
			key := "initContainers"
			if container.Role == result.Regular {
				key = "containers"
			}
			list, _ := content[key].(keyed)
			content[key] = keyed{append(list.items, containerContent(container)), append(list.keys, container.Name), key == "initContainers"}
		}
		if i := slices.IndexFunc(pod.Findings, func(f result.Finding) bool { return f.Severity == result.Error }); i >= 0 {
			content["reason"] = pod.Findings[i].Message
		}
		subjects = append(subjects, subject{
			identity{parts: [...]string{pod.Cluster, pod.Namespace, pod.Name, pod.Owner.Kind}},
			Entry{Ref: result.Ref{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}, App: pod.App, Cluster: pod.Cluster, Origin: pod.Origin},
			content,
		})
	}
	return subjects
}

func containerContent(c result.Container) map[string]any {
	content := map[string]any{"name": c.Name}
	if c.Role == result.Sidecar {
		content["role"] = string(c.Role)
	}
	if c.AddedBy != "" {
		content["addedBy"] = c.AddedBy
	}
	for key, list := range map[string]corev1.ResourceList{"requests": c.Resources.Requests, "limits": c.Resources.Limits} {
		amounts := map[string]any{}
		for name, q := range list {
			amounts[string(name)] = amount{q.String(), q}
		}
		if len(amounts) > 0 {
			content[key] = amounts
		}
	}
	return content
}

// quotas has one subject a quota, with a field for each of its resources.
func quotas(r *result.Result) []subject {
	var subjects []subject
	contents := map[identity]map[string]any{}
	for _, use := range r.Quotas {
		id := identity{parts: [...]string{use.Cluster, use.Namespace, use.Name, ""}}
		if contents[id] == nil {
			contents[id] = map[string]any{}
			ref := result.Ref{Kind: "ResourceQuota", Namespace: use.Namespace, Name: use.Name}
			subjects = append(subjects, subject{id, Entry{Ref: ref, Cluster: use.Cluster}, contents[id]})
		}
		contents[id][use.Resource] = map[string]any{"hard": usage(use.Hard), "min": usage(use.Min), "max": usage(use.Max)}
	}
	return subjects
}

func usage(text string) any {
	if q, err := quantity.Parse(text); err == nil {
		return amount{text, q}
	}
	return "unbounded"
}

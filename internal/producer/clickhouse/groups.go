package clickhouse

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// Groups lists an installation's hosts, with those of one cluster that use the
// same templates as one. Each is decoded JSON, for the document to read.
func Groups(owner *manifest.Object, templates []*manifest.Object) ([]any, error) {
	in, err := resolve(owner, templates)
	if err != nil {
		return nil, err
	}
	groups := []any{}
	for i, c := range in.clusters {
		hosts, err := c.hosts(in.defaults)
		if err != nil {
			return nil, err
		}
		var firsts []host
		counts := map[references]int64{}
		for _, h := range hosts {
			if counts[h.templates]++; counts[h.templates] == 1 {
				firsts = append(firsts, h)
			}
		}
		for _, h := range firsts {
			group := in.group(h, i)
			group["count"], group["alone"] = counts[h.templates], len(firsts) == 1
			groups = append(groups, group)
		}
	}
	return groups, nil
}

func (in *installation) group(h host, clusterIndex int) map[string]any {
	name := h.templates.Pod
	if name == "" {
		// The template that a fix would write.
		if name = "default"; in.pods[name] != nil {
			name = "podtailor"
		}
	}
	t := cmp.Or(in.pods[name], &podTemplate{sources: []source{{in.owner, podTemplatePath(name)}}})
	macros := in.macros(h, clusterIndex)
	template := withZone(t.content)
	for _, at := range []fieldpath.Path{fieldpath.Keys("metadata"), fieldpath.Keys("spec", "affinity")} {
		if value, _ := at.Get(template); value != nil {
			template = at.Set(template, expand(value, macros))
		}
	}
	ref := t.sources[0].object.Ref()
	group := map[string]any{
		"cluster": h.cluster, "shard": h.shard, "replica": h.replica, "host": h.name,
		"labels": expand(in.labels, macros), "annotations": expand(in.annotations, macros),
		"template": template, "templateName": name, "referenced": h.templates.Pod != "", "defined": in.pods[name] != nil,
		"path": t.sources[0].at.String(), "merged": len(t.sources) > 1,
		"data": h.templates.Data, "log": h.templates.Log, "claims": in.claims, "missing": in.missing,
		"source": map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind, "metadata": map[string]any{"namespace": ref.Namespace, "name": ref.Name}},
	}
	if pattern, _ := t.content["generateName"].(string); pattern != "" {
		group["statefulSet"] = expand(pattern, macros)
	}
	return group
}

var nodeTerms = fieldpath.Keys("spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")

// withZone turns a template's zone into node affinity. The operator adds it as
// a term of its own, which widens an affinity that is there already.
func withZone(template map[string]any) map[string]any {
	zone, _ := template["zone"].(map[string]any)
	values, _ := zone["values"].([]any)
	if len(values) == 0 {
		return template
	}
	key, _ := zone["key"].(string)
	term := map[string]any{"matchExpressions": []any{
		map[string]any{"key": cmp.Or(key, corev1.LabelTopologyZone), "operator": "In", "values": values},
	}}
	own, _ := nodeTerms.Get(template)
	terms, _ := own.([]any)
	return nodeTerms.Set(template, slices.Concat(terms, []any{term}))
}

func (in *installation) macros(h host, clusterIndex int) map[string]string {
	return map[string]string{
		"namespace": in.owner.GetNamespace(), "chi": in.owner.GetName(), "chk": in.owner.GetName(), "host": h.name,
		"cluster": h.cluster, "clusterIndex": strconv.Itoa(clusterIndex),
		"shard": h.shard, "shardIndex": strconv.Itoa(h.shardIndex), "replicaScopeIndex": strconv.Itoa(h.shardIndex),
		"replica": h.replica, "replicaIndex": strconv.Itoa(h.replicaIndex), "shardScopeIndex": strconv.Itoa(h.replicaIndex),
	}
}

var macro = regexp.MustCompile(`\{\w+\}`)

// expand replaces macros such as {cluster} in every text. The counters that run
// over a whole cluster are given as for its first host.
func expand(value any, macros map[string]string) any {
	switch v := value.(type) {
	case string:
		return macro.ReplaceAllStringFunc(v, func(text string) string {
			if name := strings.Trim(text, "{}"); macros[name] != "" {
				return macros[name]
			} else if strings.Contains(name, "Scope") {
				return "0"
			}
			return text
		})
	case map[string]string:
		out := map[string]any{}
		for key, text := range v {
			out[key] = expand(text, macros)
		}
		return out
	case map[string]any:
		out := map[string]any{}
		for key, element := range v {
			out[key] = expand(element, macros)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, element := range v {
			out[i] = expand(element, macros)
		}
		return out
	}
	return value
}

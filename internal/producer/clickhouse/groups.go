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

// group is the hosts of one cluster that one pod stands for.
type group struct {
	// otherShard and otherReplica differ from first in that way, if any host does.
	first, otherShard, otherReplica host
	count                           int64
}

// Groups lists an installation's hosts, with those of one cluster that use the
// same templates as one. Each is decoded JSON, for the document to read.
func Groups(owner *manifest.Object, templates []*manifest.Object) ([]any, error) {
	in, err := resolve(owner, templates)
	if err != nil {
		return nil, err
	}
	all := []any{}
	for i, c := range in.clusters {
		hosts, err := c.hosts(i, in.defaults)
		if err != nil {
			return nil, err
		}
		groups := in.gather(hosts)
		for _, g := range groups {
			all = append(all, in.describe(g, len(groups) == 1))
		}
	}
	return all, nil
}

func (in *installation) gather(hosts []host) (groups []*group) {
	type key struct {
		references
		shard, replica int
	}
	known, apart := map[key]*group{}, map[string]bool{}
	for name, t := range in.pods {
		apart[name] = t.onHostNetwork() && in.allApart(t)
	}
	for _, h := range hosts {
		// Ports tell hosts apart only where they are the node's.
		k := key{references: h.templates}
		if t := in.pods[k.Pod]; t == nil || !t.onHostNetwork() {
			k.Host = ""
		} else if in.ownPorts(h.templates) && !apart[k.Pod] {
			k.shard, k.replica = h.shardIndex, h.replicaIndex
		}
		g := known[k]
		if g == nil {
			g = &group{first: h, otherShard: h, otherReplica: h}
			known[k], groups = g, append(groups, g)
		}
		if g.count++; h.shard != g.first.shard {
			g.otherShard = h
		}
		if h.replica != g.first.replica {
			g.otherReplica = h
		}
	}
	return groups
}

func (in *installation) describe(g *group, alone bool) map[string]any {
	h := g.first
	name := h.templates.Pod
	if name == "" {
		// The template that a fix would write.
		if name = "default"; in.pods[name] != nil {
			name = "podtailor"
		}
	}
	t := cmp.Or(in.pods[name], &podTemplate{sources: []source{{in.owner, podTemplatePath(name)}}})
	macros := in.macros(h)
	template, unknown := in.withDistribution(withZone(t.content))
	template, narrower := in.withSharedTerms(template, g)
	for _, at := range []fieldpath.Path{fieldpath.Keys("metadata"), fieldpath.Keys("spec", "affinity")} {
		if value, _ := at.Get(template); value != nil {
			template = at.Set(template, expand(value, macros))
		}
	}
	ref := t.sources[0].object.Ref()
	fields := map[string]any{
		"count": g.count, "alone": alone, "partlyApart": unknown || narrower,
		"cluster": h.cluster, "shard": h.shard, "replica": h.replica, "host": h.name,
		"labels": expand(in.labels, macros), "annotations": expand(in.annotations, macros),
		"template": template, "templateName": name, "referenced": h.templates.Pod != "", "defined": in.pods[name] != nil,
		"path": t.sources[0].at.String(), "merged": len(t.sources) > 1,
		"data": h.templates.Data, "log": h.templates.Log, "claims": in.claims, "missing": in.missing,
		"source": map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind, "metadata": map[string]any{"namespace": ref.Namespace, "name": ref.Name}},
	}
	if pattern, _ := t.content["generateName"].(string); pattern != "" {
		fields["statefulSet"] = expand(pattern, macros)
	}
	return fields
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
	return nodeTerms.Set(template, slices.Concat(listAt(nodeTerms, template), []any{term}))
}

func (in *installation) macros(h host) map[string]string {
	return map[string]string{
		"namespace": in.owner.GetNamespace(), "chi": in.owner.GetName(), "chk": in.owner.GetName(), "host": h.name,
		"cluster": h.cluster, "clusterIndex": strconv.Itoa(h.clusterIndex),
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

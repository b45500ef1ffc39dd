package clickhouse

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
)

var apartTerms = fieldpath.Keys("spec", "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution")

// withDistribution turns a template's podDistribution into required
// anti-affinity. It reports whether that leaves out an entry which can keep a
// host of the cluster off a node.
func (in *installation) withDistribution(template map[string]any) (_ map[string]any, partial bool) {
	entries, _ := template["podDistribution"].([]any)
	for _, entry := range entries {
		fields, _ := entry.(map[string]any)
		kind, _ := fields["type"].(string)
		scope, _ := fields["scope"].(string)
		topology, _ := fields["topologyKey"].(string)
		switch kind {
		case "ClickHouseAntiAffinity", "ShardAntiAffinity", "ReplicaAntiAffinity":
			term := map[string]any{
				"topologyKey":   cmp.Or(topology, corev1.LabelHostname),
				"labelSelector": map[string]any{"matchLabels": in.repelled(kind, cmp.Or(scope, "Cluster"))},
			}
			template = apartTerms.Set(template, slices.Concat(listAt(apartTerms, template), []any{term}))
		case "MaxNumberPerNode", "CircularReplication", "PreviousTailAffinity":
			partial = true
		}
	}
	return template, partial
}

// repelled gives the labels of the pods that an anti-affinity keeps away.
func (in *installation) repelled(kind, scope string) map[string]any {
	short, names := "chi", []string{strings.ToLower(strings.TrimSuffix(kind, "AntiAffinity"))}
	if in.owner.GetKind() == keeperKind {
		short = "chk"
	}
	switch scope {
	case "Shard", "Replica":
		names = append(names, "namespace", short, "cluster", strings.ToLower(scope))
	case "Cluster":
		names = append(names, "namespace", short, "cluster")
	case "ClickHouseInstallation":
		names = append(names, "namespace", short)
	case "Namespace":
		names = append(names, "namespace")
	}
	prefix, labels := in.owner.GroupVersionKind().Group+"/", map[string]any{}
	for _, name := range names {
		if name == "clickhouse" {
			labels[prefix+"app"] = "chop"
		} else {
			labels[prefix+name] = "{" + name + "}"
		}
	}
	return labels
}

// withSharedTerms keeps the anti-affinity that is the same for all the hosts of
// a group. One pod stands for them, so a term about its own shard would seem to
// keep it from those of other shards too. It reports whether a term is gone.
func (in *installation) withSharedTerms(template map[string]any, g *group) (_ map[string]any, partial bool) {
	all, first := listAt(apartTerms, template), in.macros(g.first)
	shared := slices.DeleteFunc(slices.Clone(all), func(term any) bool {
		return slices.ContainsFunc([]host{g.otherShard, g.otherReplica}, func(other host) bool {
			return !reflect.DeepEqual(expand(term, first), expand(term, in.macros(other)))
		})
	})
	if len(shared) == len(all) {
		return template, false
	}
	return apartTerms.Set(template, shared), true
}

// ownPorts reports whether each host on the node's network gets ports of its
// own, so that several may share a node.
func (in *installation) ownPorts(templates references) bool {
	numbered, known := in.numbersPorts[templates.Host]
	return numbered || !known
}

func (t *podTemplate) onHostNetwork() bool {
	on, _ := fieldpath.Keys("spec", "hostNetwork").Get(t.content)
	return on == true
}

// allApart reports whether anti-affinity keeps a cluster's hosts on different
// nodes whatever their shard and replica. Their ports then do not matter.
func (in *installation) allApart(t *podTemplate) bool {
	template, _ := in.withDistribution(t.content)
	other := host{shard: "other", replica: "other", name: "other", shardIndex: 1, replicaIndex: 1}
	template, _ = in.withSharedTerms(template, &group{otherShard: other})
	return len(listAt(apartTerms, template)) > 0
}

func listAt(at fieldpath.Path, template map[string]any) []any {
	value, _ := at.Get(template)
	list, _ := value.([]any)
	return list
}

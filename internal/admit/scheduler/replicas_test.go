package scheduler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/request"
)

func TestReplicas(t *testing.T) {
	node := func(name, labels, spec string) string {
		return fmt.Sprintf("---\n{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, %s}}, spec: {%s}, status: {allocatable: {cpu: 4, pods: 110}}}\n", name, labels, spec)
	}
	pool := func(spec, requirements string) string {
		return fmt.Sprintf("---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {requirements: [%s]}}, %s}}\n", requirements, spec)
	}
	apart := func(key, more string) string {
		return fmt.Sprintf("affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: %s, %s}]}}", key, more)
	}
	spread := func(more string) string {
		return "topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, " + more + "}]"
	}
	const (
		header = "---\n{apiVersion: podtailor.dev/v1alpha1, kind: Snapshot, spec: {kubeVersion: v1.34.3}}\n"
		host   = "kubernetes.io/hostname"
		own    = "labelSelector: {matchLabels: {app: web}}"
		port   = "containers: [{name: app, ports: [{hostPort: 80}]}]"
		byHost = "only 2 of 3 replicas can run: the required pod anti-affinity allows one for each kubernetes.io/hostname"
		bySkew = "error: only 2 of 3 replicas can run: the topology spread constraint allows 1 for each zone, since "
	)
	two := node("a", "zone: east", "") + node("b", "zone: west", "")
	tainted := node("c", "zone: north", "taints: [{key: control, effect: NoSchedule}]")
	for name, c := range map[string]struct{ targets, spec, want string }{
		"anti-affinity":        {header + two + tainted, apart(host, own), "error: " + byHost},
		"enough nodes":         {header + two + node("c", "zone: east", ""), apart(host, own), ""},
		"too few zones":        {header + two + node("c", "zone: east", ""), apart("zone", own), "error: only 2 of 3 replicas can run: the required pod anti-affinity allows one for each zone"},
		"a node in no zone":    {header + two + node("c", "", ""), apart("zone", own), ""},
		"other pods":           {header + two, apart(host, "labelSelector: {matchLabels: {app: db}}"), ""},
		"no selector":          {header + two, apart(host, ""), ""},
		"other namespace":      {header + two, apart(host, own+", namespaces: [other]"), ""},
		"every namespace":      {header + two, apart(host, own+", namespaces: [other], namespaceSelector: {}"), "error: " + byHost},
		"its own ordinal":      {header + two, apart(host, own+", matchLabelKeys: [apps.kubernetes.io/pod-index]"), ""},
		"partial rules":        {two, apart(host, own), "warning: " + byHost},
		"a cloud":              {header + node("a", "node.kubernetes.io/instance-type: m5", "") + node("b", "", ""), apart(host, own), "warning: " + byHost},
		"a pool":               {header + two + pool("", ""), apart(host, own), ""},
		"a static pool":        {header + node("a", "karpenter.sh/nodepool: p", "") + pool("replicas: 2", ""), apart(host, own), "error: " + byHost},
		"a pool's zones":       {pool("", "{key: zone, operator: In, values: [a, b]}"), apart("zone", own), "warning: only 2 of 3 replicas can run: the required pod anti-affinity allows one for each zone"},
		"a pool in every zone": {pool("", ""), apart("topology.kubernetes.io/zone", own), ""},
		"host port":            {header + two, port, "error: only 2 of 3 replicas can run: host port 80 allows one on each node"},
		"a passing host port":  {header + two, "initContainers: [{name: setup, ports: [{hostPort: 80}]}]", ""},
		"a named node":         {two, "nodeName: a, " + port, "error: only 1 of 3 replicas can run: host port 80 allows one on each node"},
		"requests":             {header + two, large, "error: only 2 of 3 replicas can run: the nodes that take the pod have room for no more, even when empty"},
		"requests, partial":    {two, large, "the known nodes have room for only 2 of 3 replicas; more nodes are assumed"},
		"no place":             {header + tainted, port, ""},
		"spread":               {header + two, spread(""), ""},
		"spread, closed zone":  {header + two + tainted, spread(""), bySkew + "it counts north, where the pod cannot run"},
		"spread, honours":      {header + two + tainted, spread("nodeTaintsPolicy: Honor"), ""},
		"spread, unselected":   {header + two, "nodeSelector: {zone: east}, " + spread(""), ""},
		"spread, minDomains":   {header + two, spread("minDomains: 3"), bySkew + "there are fewer than its minDomains, 3"},
	} {
		t.Run(name, func(t *testing.T) {
			s, pod := setUp(t, c.targets, c.spec)
			pod.Labels = map[string]string{"app": "web", "apps.kubernetes.io/pod-index": "0"}
			out := s.Replicas(&admit.Request{Pod: pod, Namespace: request.UnknownNamespace("shop")}, 3)
			lines := out.Assumptions
			for _, f := range out.Findings {
				lines = append(lines, fmt.Sprintf("%s: %s", f.Severity, f.Message))
			}
			if diff := cmp.Diff(c.want, strings.Join(lines, "\n")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

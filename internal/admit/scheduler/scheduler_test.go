package scheduler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

const (
	sketch = "---\n{apiVersion: v1, kind: Node, metadata: {name: plain}}\n"
	small  = "---\n{apiVersion: v1, kind: Node, metadata: {name: small}, status: {capacity: {cpu: 2}}}\n"
	build  = "---\n{apiVersion: v1, kind: Node, metadata: {name: build, labels: {pool: build}}, spec: {taints: [{key: ci, effect: NoSchedule}]}}\n"
	spot   = `---
{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: spot}, spec: {limits: {cpu: 2}, template: {metadata: {labels: {team: a}}, spec: {
  startupTaints: [{key: cni, effect: NoExecute}],
  requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}, {key: size, operator: Gte, values: ["4"]}]}}}}
`
	onAWS   = "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: spot}, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: a}}}}}\n"
	onEKS   = "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: spot}, spec: {template: {spec: {nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: a}}}}}\n"
	onAzure = "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: spot}, spec: {template: {spec: {nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: a}}}}}\n"
	large   = "containers: [{name: app, resources: {requests: {cpu: 3}}}]"
)

func setUp(t *testing.T, targets, spec string) (*Scheduler, *corev1.Pod) {
	t.Helper()
	objects, err := manifest.Read("rules.yaml", []byte(targets+"---\n{apiVersion: v1, kind: Pod, spec: {"+spec+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	pod := &corev1.Pod{}
	if err := objects[len(objects)-1].Decode(pod); err != nil {
		t.Fatal(err)
	}
	set, err := rules.Of(objects)
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(set)
	if err != nil {
		t.Fatal(err)
	}
	return s, pod
}

func said(t *testing.T, s *Scheduler, pod *corev1.Pod) string {
	t.Helper()
	var lines []string
	for _, f := range s.Validate(t.Context(), &admit.Request{Pod: pod}).Findings {
		lines = append(lines, f.Message)
	}
	return strings.Join(lines, "\n")
}

func TestValidate(t *testing.T) {
	var many strings.Builder
	for i := range 5000 {
		many.WriteString(strings.Replace(small, "small", fmt.Sprint("n", i), 1))
	}
	const noPool = "0/1 NodePools are available: NodePool spot "
	for name, c := range map[string]struct{ targets, spec, want string }{
		"no nodes":       {"", large, ""},
		"sketch":         {sketch, "nodeSelector: {kubernetes.io/os: linux}, " + large, ""},
		"taint":          {small + build, "nodeSelector: {pool: build}", "0/2 nodes are available: 1 node that the pod selects had untolerated taint ci:NoSchedule; 1 node didn't match the nodeSelector pool=build"},
		"many":           {many.String(), large, "0/5000 nodes are available: 5000 nodes had insufficient cpu (3 requested, at most 2 allocatable)"},
		"named":          {build, "nodeName: build", ""},
		"named, small":   {small + sketch, "nodeName: small, " + large, `nodeName "small" is not available: 1 node had insufficient cpu (3 requested, at most 2 allocatable)`},
		"spread":         {sketch, "topologySpreadConstraints: [{topologyKey: rack, whenUnsatisfiable: DoNotSchedule}]", "0/1 nodes are available: 1 node lacked the label rack, which the pod's topology spread constraint needs"},
		"anti-affinity":  {sketch, "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}", "the required pod anti-affinity has no effect: no node has its topology label rack"},
		"pool":           {spot, `nodeSelector: {team: a, size: "4", topology.kubernetes.io/zone: z, karpenter.sh/nodepool: spot}`, ""},
		"pool bound":     {spot, `nodeSelector: {size: "3"}`, noPool + "didn't match the nodeSelector size=3"},
		"pool label":     {spot, "nodeSelector: {disk: ssd, karpenter.sh/capacity-type: on-demand}", noPool + "didn't match the nodeSelector disk=ssd,karpenter.sh/capacity-type=on-demand"},
		"AWS":            {onAWS, "nodeSelector: {karpenter.k8s.aws/instance-family: m7g, topology.ebs.csi.aws.com/zone: a, topology.k8s.aws/zone-id: a1}", ""},
		"EKS Auto Mode":  {onEKS, "nodeSelector: {eks.amazonaws.com/instance-family: m7g, eks.amazonaws.com/capacity-reservation-id: r}", ""},
		"Azure":          {onAzure, "nodeSelector: {kubernetes.azure.com/scalesetpriority: spot, kubernetes.azure.com/os-sku: Ubuntu, topology.disk.csi.azure.com/zone: a}", ""},
		"other provider": {onEKS, "nodeSelector: {karpenter.k8s.aws/instance-family: m7g}", noPool + "didn't match the nodeSelector karpenter.k8s.aws/instance-family=m7g"},
		"restricted": {onAWS, "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [a]}]}]}}}",
			noPool + "would launch no node for a pod that selects by kubernetes.io/hostname"},
		"pool limit": {spot, large, noPool + "had a limit of 2 cpu in all, too little for the pod"},
	} {
		t.Run(name, func(t *testing.T) {
			s, pod := setUp(t, c.targets, c.spec)
			if diff := cmp.Diff(c.want, said(t, s, pod)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDaemonSet(t *testing.T) {
	for _, c := range []struct{ targets, spec, want string }{
		{small + sketch + build, large, "2 true 1/2 nodes of the DaemonSet cannot hold its pod: 1 node had insufficient cpu (3 requested, at most 2 allocatable)"},
		{small, "nodeSelector: {pool: build}, " + large, "0 true "},
		{small + spot, "", "1 false "},
	} {
		s, pod := setUp(t, c.targets, c.spec)
		pod.OwnerReferences = []metav1.OwnerReference{{Kind: "DaemonSet", Controller: new(true)}}
		n, known := s.DaemonNodes(pod)
		if diff := cmp.Diff(c.want, fmt.Sprintf("%d %t %s", n, known, said(t, s, pod))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestBlockingTaints(t *testing.T) {
	for spec, want := range map[string][][]corev1.Taint{
		"nodeSelector: {pool: build}": {{{Key: "ci", Effect: corev1.TaintEffectNoSchedule}}},
		large:                         nil,
	} {
		s, pod := setUp(t, small+build, spec)
		if diff := cmp.Diff(want, s.BlockingTaints(pod)); diff != "" {
			t.Errorf("%s: %s", spec, diff)
		}
	}
}

func TestOverheadIsAddedOnce(t *testing.T) {
	s, pod := setUp(t, "{apiVersion: v1, kind: Node, metadata: {name: exact}, status: {capacity: {memory: 1Gi}}}\n",
		"resources: {requests: {memory: 0.5Gi}}, overhead: {memory: 512Mi}")
	if got := said(t, s, pod); got != "" {
		t.Error(got)
	}
	if got := pod.Spec.Resources.Requests.Memory().Value(); got != 512<<20 {
		t.Errorf("the pod's request became %d", got)
	}
}

func TestHiddenPoolsMayTakeThePod(t *testing.T) {
	s, pod := setUp(t, small+`---
{apiVersion: podtailor.dev/v1alpha1, kind: Snapshot, spec: {kubeVersion: v1.34.3, hidden: [{resource: nodepools.karpenter.sh, stage: scheduler}]}}
`, large)
	if found := s.Validate(t.Context(), &admit.Request{Pod: pod}).Findings; len(found) != 1 || found[0].Severity != result.Warning {
		t.Errorf("want one warning, got %+v", found)
	}
}

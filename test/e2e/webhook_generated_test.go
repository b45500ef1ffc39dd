package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/intree"
	"podtailor.dev/podtailor/internal/admit/profiles"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile/profiletest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// agreeWithCheck compares what the server stores with the report of check, and,
// since a report holds no placement, with the pod that its chain ends on.
func (c webhookCluster) agreeWithCheck(t *testing.T) {
	namespaces := 100
	if testing.Short() {
		namespaces = 20
	}
	var ruleTexts, podTexts []string
	for i := range namespaces {
		g, namespace := profiletest.New(uint64(i)), fmt.Sprint("generated-", i)
		ruleTexts = append(ruleTexts, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}",
			"{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: "+namespace+"}}")
		if g.IntN(2) == 0 {
			ruleTexts = append(ruleTexts, asJSON(t, g.LimitRange(namespace)))
		}
		for j := range 1 + g.IntN(3) {
			ruleTexts = append(ruleTexts, asJSON(t, g.Profile(namespace, fmt.Sprint("p", j))))
		}
		for j := range 10 {
			podTexts = append(podTexts, asJSON(t, g.Pod(namespace, fmt.Sprint("pod-", j))))
		}
	}
	ruleText, podText := strings.Join(ruleTexts, "\n---\n"), strings.Join(podTexts, "\n---\n")
	must(t, c.Apply(t.Context(), "", ruleText))
	c.eventually(t, "pending: false", func() string { return fmt.Sprint("pending: ", strings.Contains(c.conditions(t), "pending")) })

	report, _ := podtailorJSON(t, "", "check", tempFile(t, "pods.yaml", podText), "--rules", tempFile(t, "rules.yaml", ruleText), "--kube-version", c.Version)
	reported := map[string]*result.Pod{}
	for _, pod := range report.Pods {
		reported[pod.Namespace+"/"+pod.Name] = pod
	}
	chain := profileChain(t, ruleText, c.Version)
	pods, err := manifest.Read("pods", []byte(podText))
	must(t, err)
	changed, refused := 0, 0
	for _, o := range pods {
		var pod corev1.Pod
		must(t, o.Decode(&pod))
		stored, err := c.Client.CoreV1().Pods(pod.Namespace).Create(t.Context(), &pod, metav1.CreateOptions{})
		said := reported[pod.Namespace+"/"+pod.Name]
		if err != nil {
			if refused++; said.Verdict != result.Refused {
				t.Errorf("%s: check says %q, the server %v", o.Ref(), said.Verdict, err)
			}
			continue
		}
		if stored.Annotations[v1alpha1.ChangesAnnotation] != "" {
			changed++
		}
		has, foreseen := map[string]corev1.ResourceRequirements{}, map[string]corev1.ResourceRequirements{}
		for _, container := range slices.Concat(stored.Spec.InitContainers, stored.Spec.Containers) {
			has[container.Name] = container.Resources
		}
		for _, container := range said.Containers {
			foreseen[container.Name] = container.Resources
		}
		predicted := chain.Admit(t.Context(), admit.Request{Namespace: request.UnknownNamespace(pod.Namespace)}, o.Object).Pod
		if diff := cmp.Diff(result.Fits, said.Verdict) + cmp.Diff(asJSON(t, has), asJSON(t, foreseen)) + cmp.Diff(tailored(t, stored), tailored(t, predicted)); diff != "" {
			t.Errorf("%s (-server +check):\n%s", o.Ref(), diff)
		}
	}
	if t.Logf("%d pods: %d changed, %d refused", len(pods), changed, refused); changed < len(pods)/2 {
		t.Error("too few were changed to prove anything")
	}
}

func profileChain(t *testing.T, ruleText, kubeVersion string) *admit.Chain {
	t.Helper()
	objects, err := manifest.Read("rules", []byte(ruleText))
	must(t, err)
	set := rules.New(objects...)
	version, err := kube.ParseVersion(kubeVersion)
	must(t, err)
	plugins, err := intree.New(set)
	must(t, err)
	webhook, err := profiles.New(t.Context(), set)
	must(t, err)
	return admit.NewChain(kube.NewServer(set, version), plugins, webhook)
}

// tailored is what a profile can change, beside resources.
func tailored(t *testing.T, pod *corev1.Pod) string {
	t.Helper()
	spec := pod.Spec
	return asJSON(t, []any{pod.Annotations, spec.Tolerations, spec.NodeSelector, spec.Affinity, spec.TopologySpreadConstraints, spec.Resources})
}

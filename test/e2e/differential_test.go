package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"podtailor.dev/podtailor/internal/result"
)

const podsPerNamespace = 5

// TestDifferential puts generated pods and rules to a real control plane and to
// podtailor, which must agree. $PODTAILOR_E2E_CASES sets the number of pods, and
// $PODTAILOR_E2E_SEED chooses others.
func TestDifferential(t *testing.T) {
	cases, seed := numberFrom(t, "PODTAILOR_E2E_CASES", 300), numberFrom(t, "PODTAILOR_E2E_SEED", 1)
	server := newOracle(t)
	g := generator{rand.New(rand.NewPCG(uint64(seed), 0))}

	var pods, rules []tree
	rulesOf := map[string][]tree{}
	for i := range cases {
		namespace := fmt.Sprint("case-", i/podsPerNamespace)
		if rulesOf[namespace] == nil {
			rulesOf[namespace] = g.namespaceRules(namespace)
			rules = append(rules, rulesOf[namespace]...)
		}
		pods = append(pods, g.pod(namespace, fmt.Sprint("pod-", i)))
	}
	server.install(t, clusterRules(), rules)

	found, _ := podtailorJSON(t, "", "check", tempFile(t, "pods.yaml", stream(pods...)),
		"--rules", tempFile(t, "rules.yaml", clusterRules()+stream(rules...)), "--kube-version", server.Version)
	predicted := map[string]*result.Pod{}
	for _, pod := range found.Pods {
		predicted[pod.Name] = pod
	}

	spread, disagreements := map[string]int{}, 0
	for _, pod := range pods {
		metadata := pod["metadata"].(tree)
		name, namespace := metadata["name"].(string), metadata["namespace"].(string)
		want, got := server.judge(t, namespace, pod), predicted[name]
		spread[outcomeOf(got)]++
		if difference := want.differenceFrom(got); difference != "" {
			if disagreements++; disagreements <= 10 {
				t.Errorf("seed %d, %s: %s\n%s", seed, name, difference, stream(append(rulesOf[namespace], pod)...))
			}
		}
	}
	for _, outcome := range slices.Sorted(maps.Keys(spread)) {
		t.Logf("%5d  %s", spread[outcome], outcome)
	}
	t.Logf("%d of %d cases agree with Kubernetes %s", cases-disagreements, cases, server.Version)
	for _, outcome := range []string{
		"fits BestEffort", "fits Burstable", "fits Guaranteed", "unschedulable scheduler",
		"refused validation", "refused limitrange", "refused podsecurity", "refused map", "refused vap", "refused quota",
	} {
		if cases >= 300 && seed == 1 && spread[outcome] == 0 {
			t.Errorf("no case came to %q, so the test says nothing about it", outcome)
		}
	}
}

func numberFrom(t *testing.T, variable string, otherwise int) int {
	t.Helper()
	n, err := strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(otherwise)))
	if err != nil || n < 1 {
		t.Fatalf("$%s must be a positive number", variable)
	}
	return n
}

func withSeverity(pod *result.Pod, severity result.Severity) []result.Finding {
	return slices.DeleteFunc(slices.Clone(pod.Findings), func(f result.Finding) bool { return f.Severity != severity })
}

func outcomeOf(pod *result.Pod) string {
	if errors := withSeverity(pod, result.Error); len(errors) > 0 {
		return fmt.Sprint(pod.Verdict, " ", errors[0].Stage)
	}
	return fmt.Sprint(pod.Verdict, " ", pod.QOS)
}

// differenceFrom is empty when podtailor gave the server's answer.
func (a answer) differenceFrom(got *result.Pod) string {
	errors := withSeverity(got, result.Error)
	if a.verdict != got.Verdict {
		return fmt.Sprintf("the server says %s (%s), podtailor says %s (%+v)", a.verdict, a.message, got.Verdict, got.Findings)
	}
	if a.verdict == result.Refused {
		if !leadsWith(errors, a.message) {
			return fmt.Sprintf("the messages differ\n   server: %s\npodtailor: %s", a.message, errors[0].Message)
		}
		return ""
	}
	if a.pod.Status.QOSClass != got.QOS {
		return fmt.Sprintf("the server says %s, podtailor says %s", a.pod.Status.QOSClass, got.QOS)
	}
	want, have := map[string]corev1.ResourceRequirements{}, map[string]corev1.ResourceRequirements{}
	for c := range result.Containers(&a.pod.Spec) {
		want[c.Name] = c.Resources
	}
	for _, c := range got.Containers {
		have[c.Name] = c.Resources
	}
	if !equality.Semantic.DeepEqual(want, have) {
		return fmt.Sprintf("the resources differ\n   server: %spodtailor: %s", stream(tree{"containers": want}), stream(tree{"containers": have}))
	}
	var warnings []string
	for _, f := range withSeverity(got, result.Warning) {
		if f.Stage == result.StageVAP {
			warnings = append(warnings, f.Message)
		}
	}
	if !slices.Equal(a.policyWarnings, warnings) {
		return fmt.Sprintf("the server warns %q, podtailor warns %q", a.policyWarnings, warnings)
	}
	return ""
}

// leadsWith reports whether the server's refusal is the first of the errors.
// The server meets policies and quotas in no fixed order, so there any of that
// stage will do; and it lists the faults within one message in no fixed order.
func leadsWith(errors []result.Finding, refusal string) bool {
	first := errors[0]
	if first.Stage == result.StageVAP || first.Stage == result.StageQuota {
		return slices.ContainsFunc(errors, func(f result.Finding) bool { return f.Stage == first.Stage && f.Message == refusal })
	}
	return slices.Equal(faultsIn(first.Message), faultsIn(refusal))
}

func faultsIn(message string) []string {
	lead, list, found := strings.Cut(message, ": [")
	if !found {
		return []string{message}
	}
	return append(slices.Sorted(strings.SplitSeq(strings.TrimSuffix(list, "]"), ", ")), lead)
}

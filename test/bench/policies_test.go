package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podtailor.dev/podtailor/test/chartlist"
)

const noCPULimit = `apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: no-throttling}
spec:
  rules:
  - name: no-cpu-limit
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Enforce
      message: CPU limits throttle.
      pattern: {spec: {containers: [{=(resources): {=(limits): {X(cpu): "null"}}}]}}
`

// faults are the conditions of ten constraints on a container c.
func faults() []string {
	return []string{
		`not c.resources.limits.memory`,
		`not c.resources.requests.cpu`,
		`not startswith(c.image, "registry.test/")`,
		`endswith(c.image, ":latest")`,
		`c.securityContext.privileged`,
		`not c.securityContext.readOnlyRootFilesystem`,
		`c.ports[_].hostPort`,
		`c.securityContext.capabilities.add[_] != "NET_BIND_SERVICE"`,
		`regex.match("(?i)password", c.env[_].name)`,
		`units.parse_bytes(c.resources.limits.memory) > 4000000000`,
	}
}

// constraints spells a template and a constraint for each fault.
func constraints(faults ...string) string {
	var text strings.Builder
	for i, fault := range faults {
		fmt.Fprintf(&text, `---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: check%[1]d}
spec:
  crd: {spec: {names: {kind: Check%[1]d}}}
  targets:
  - target: admission.k8s.gatekeeper.sh
    rego: |
      package check%[1]d
      violation[{"msg": msg}] {
        c := input.review.object.spec.containers[_]
        %[2]s
        msg := sprintf("container <%%v> is at fault", [c.name])
      }
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Check%[1]d
metadata: {name: check-%[1]d}
spec: {match: {kinds: [{apiGroups: [""], kinds: [Pod]}]}}
`, i, fault)
	}
	return text.String()
}

// distinctPods spells pods of two containers. Every tenth has one fault.
func distinctPods(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "---\napiVersion: v1\nkind: Pod\nmetadata: {name: pod-%d, namespace: shop}\nspec:\n  containers:\n", i)
		for _, name := range []string{"app", "proxy"} {
			fmt.Fprintf(&text, `  - name: %s
    image: registry.test/%[1]s:%d
    resources: {requests: {cpu: %dm}, limits: {memory: 256Mi}}
    securityContext: {readOnlyRootFilesystem: %t}
`, name, i, i+1, name == "app" || i%10 != 0)
		}
	}
	return text.String()
}

func policyFile(b *testing.B, text string) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "objects.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// printed returns what a command prints, whatever its exit code.
func printed(b *testing.B, path string, args ...string) string {
	b.Helper()
	output, err := exec.CommandContext(b.Context(), path, args...).Output()
	if len(output) == 0 {
		b.Fatalf("%s %v printed nothing: %v", path, args, err)
	}
	return string(output)
}

// BenchmarkPolicies sets `check` of a chart under one Gatekeeper and one Kyverno
// policy beside `helm template`, `gator test` and `kyverno apply` in a row. It
// takes the first listed chart, or the example.
func BenchmarkPolicies(b *testing.B) {
	podtailor, helm, gator, kyverno := program(b, "podtailor"), peer(b, "helm"), peer(b, "gator"), peer(b, "kyverno")
	chart := []string{"-n", "shop", "../../examples/shop"}
	if os.Getenv("PODTAILOR_CHARTS") != "" {
		chart = append([]string{"-n", "shop"}, chartlist.Read(b)[0].Args...)
	}
	constraint, policy := policyFile(b, constraints(faults()[0])), policyFile(b, noCPULimit)
	template := append([]string{"template"}, chart...)
	check := append([]string{"check", "-o", "json", "--rules", constraint, "--rules", policy}, chart...)
	rendered := policyFile(b, printed(b, helm, template...))
	if strings.Contains(printed(b, podtailor, check...), `"undecided"`) {
		b.Fatal("a policy was not evaluated")
	}
	var ours, theirs []time.Duration
	for b.Loop() {
		for range 15 {
			ours = append(ours, measure(b, podtailor, check...).elapsed)
			theirs = append(theirs, measure(b, helm, template...).elapsed+
				measure(b, gator, "test", "-f", constraint, "-f", rendered).elapsed+
				measure(b, kyverno, "apply", policy, "--resource", rendered).elapsed)
		}
	}
	reportBeside(b, ours, theirs)
}

// BenchmarkConstraints sets `check` of 5,000 distinct pods under ten constraints
// beside `gator test`.
func BenchmarkConstraints(b *testing.B) {
	podtailor, gator := program(b, "podtailor"), peer(b, "gator")
	rules, few, pods := policyFile(b, constraints(faults()...)), policyFile(b, distinctPods(50)), policyFile(b, distinctPods(5000))
	for _, output := range []string{printed(b, podtailor, "check", "-o", "json", "--rules", rules, few), printed(b, gator, "test", "-f", rules, "-f", few)} {
		if found := strings.Count(output, "is at fault"); found != 5 {
			b.Fatalf("found %d of 5 faults in:\n%s", found, output)
		}
	}
	var ours, theirs []time.Duration
	for b.Loop() {
		ours = append(ours, measure(b, podtailor, "check", "--rules", rules, pods).elapsed)
		theirs = append(theirs, measure(b, gator, "test", "-f", rules, "-f", pods).elapsed)
	}
	reportBeside(b, ours, theirs)
}

func reportBeside(b *testing.B, ours, theirs []time.Duration) {
	b.Helper()
	b.ReportMetric(median(ours).Seconds(), "podtailor-s")
	b.ReportMetric(median(theirs).Seconds(), "peers-s")
	b.ReportMetric(float64(median(ours))/float64(median(theirs)), "×peers")
}

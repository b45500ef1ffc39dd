package fix

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

var amounts = map[string][]string{
	"cpu":    {"10m", "50m", "0.25", "700m", "1", "3"},
	"memory": {"16Mi", "100M", "256Mi", "1Gi", "1.5Gi", "6Gi"},
}

// resources draws a request and a limit for each resource, or leaves either out.
func resources(t *rapid.T) string {
	var requests, limits []string
	for _, name := range []string{"cpu", "memory"} {
		low := rapid.IntRange(0, 5).Draw(t, "request")
		if rapid.Bool().Draw(t, "requested") {
			requests = append(requests, fmt.Sprintf("%s: %q", name, amounts[name][low]))
		}
		if rapid.Bool().Draw(t, "limited") {
			limits = append(limits, fmt.Sprintf("%s: %q", name, amounts[name][rapid.IntRange(low, 5).Draw(t, "limit")]))
		}
	}
	return fmt.Sprintf("{requests: {%s}, limits: {%s}}", strings.Join(requests, ", "), strings.Join(limits, ", "))
}

func pod(t *rapid.T) string {
	text := "apiVersion: v1\nkind: Pod\nmetadata: {name: p} # mine\nspec:\n"
	for _, list := range []string{"initContainers", "containers"} {
		text += "  " + list + ":\n"
		for i := range rapid.IntRange(1, 2).Draw(t, list) {
			text += fmt.Sprintf("  - name: %c%d\n    image: app\n    resources: %s\n", list[0], i, resources(t))
		}
	}
	return text
}

// satisfiableRules draws a quota, a LimitRange and a policy that some pod meets.
func satisfiableRules(t *rapid.T) string {
	some := func(label string, choices ...string) string {
		var chosen []string
		for _, choice := range choices {
			if rapid.Bool().Draw(t, label) {
				chosen = append(chosen, choice)
			}
		}
		return strings.Join(chosen, ", ")
	}
	return fmt.Sprintf(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {%s}}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [{type: Container, %s}]}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  validations: [{expression: "object.spec.containers.all(c, [%s].all(ok, ok))"}]
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: p}, spec: {policyName: p, validationActions: [Deny]}}
`,
		some("quota", "requests.cpu: 99", "memory: 99Gi", "limits.cpu: 99", "limits.memory: 99Gi"),
		some("range", "min: {cpu: 40m, memory: 32Mi}", "max: {cpu: 2, memory: 2Gi}", "default: {cpu: 500m, memory: 200Mi}", "maxLimitRequestRatio: {cpu: 4, memory: 2}"),
		strings.TrimSuffix("true, "+some("policy", "c.?resources.?limits.?memory.hasValue()", "c.?resources.?requests.?cpu.hasValue()",
			"!quantity(c.?resources.?limits.?memory.orValue('0')).isGreaterThan(quantity('1Gi'))"), ", "))
}

// test is a property or a benchmark.
type test interface {
	Context() context.Context
	Fatal(...any)
}

func fixed(t test, input, rules string) *Outcome {
	files := workspace.New(nil)
	checker, err := check.New(files, check.Options{Inputs: discover.Options{Inputs: []string{input}}, Rules: []string{rules}})
	if err != nil {
		t.Fatal(err)
	}
	defer checker.Close()
	outcome, err := Run(t.Context(), checker, files, Options{Out: filepath.Dir(input)})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// Any pod can be made to fit rules that some pod meets, by edits to nothing but
// its resources, and once is enough.
func TestGeneratedPodsAreFixedOnce(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // a number always parses
	}
	dir := t.TempDir()
	input, rules := filepath.Join(dir, "pod.yaml"), filepath.Join(dir, "rules.yaml")
	rapid.Check(t, func(t *rapid.T) {
		before := []byte(pod(t))
		if err := errors.Join(os.WriteFile(input, before, 0o600), os.WriteFile(rules, []byte(satisfiableRules(t)), 0o600)); err != nil {
			t.Fatal(err)
		}
		outcome := fixed(t, input, rules)
		if r := &outcome.Result; r.Has(result.Error) || r.Has(result.Undecided) || len(r.Errors)+len(r.Unfixed) > 0 {
			given, _ := os.ReadFile(rules)
			t.Fatalf("%s%s%s%+v\n%+v", before, given, r.Diff, r.Unfixed, r.Pods)
		}
		after, _ := outcome.Files.Read(input)
		for _, path := range fieldpath.Changed(decoded(t, before), decoded(t, after)) {
			if len(path) < 4 || path[3].Key != "resources" {
				t.Fatalf("%s changes:\n%s", path, outcome.Result.Diff)
			}
		}
		if err := outcome.Files.Write(); err != nil {
			t.Fatal(err)
		}
		if again := fixed(t, input, rules).Result; len(again.Fixes) > 0 {
			t.Fatalf("a second run changes more:\n%s", again.Diff)
		}
	})
}

func decoded(t *rapid.T, data []byte) map[string]any {
	objects, err := manifest.Read("pod.yaml", data)
	if err != nil {
		t.Fatal(err)
	}
	return objects[0].Object
}

// BenchmarkManyWorkloads fixes n Deployments in one file, under a quota that has
// room for all, for all with lower guesses, and for some.
func BenchmarkManyWorkloads(b *testing.B) {
	const deployment = `
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: w%[1]d}
  spec:
    selector: {matchLabels: {app: w%[1]d}}
    template:
      metadata: {labels: {app: w%[1]d}}
      spec:
        containers:
        - name: app
          image: app
`
	for _, shape := range []struct {
		name, head, mark string
		millicores       int
	}{
		{"documents", "", "---", 100},
		{"List", "apiVersion: v1\nkind: List\nitems:\n", "-", 100},
		{"lowered", "", "---", 30},
		{"rationed", "", "---", 5},
	} {
		for _, n := range []int{100, 1000} {
			var text strings.Builder
			for i := range n {
				fmt.Fprintf(&text, shape.mark+deployment, i)
			}
			dir := b.TempDir()
			input, rules := filepath.Join(dir, "all.yaml"), filepath.Join(dir, "rules.yaml")
			quota := fmt.Appendf(nil, "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: %dm}}}", n*shape.millicores)
			if err := errors.Join(os.WriteFile(input, []byte(shape.head+text.String()), 0o600), os.WriteFile(rules, quota, 0o600)); err != nil {
				b.Fatal(err)
			}
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					if len(fixed(b, input, rules).Result.Fixes) == 0 {
						b.Fatal("nothing is fixed")
					}
				}
			})
		}
	}
}

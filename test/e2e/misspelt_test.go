package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/test/cluster"
)

// TestMistypedRules misspells, re-indents and repeats each key of some valid rules.
// What a real server refuses, podtailor must not pass in silence, and what the
// server takes, podtailor must read. $PODTAILOR_E2E_SEED chooses other misspellings.
func TestMistypedRules(t *testing.T) {
	server := ownCluster(t, cluster.Options{})
	installEngineCRDs(t, server)
	g := generator{rand.New(rand.NewPCG(uint64(numberFrom(t, "PODTAILOR_E2E_SEED", 1)), 0))}
	valid, err := os.ReadFile("testdata/valid-rules.yaml")
	must(t, err)
	pod := tempFile(t, "pod.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c, image: 'web:1'}]}}")
	path := filepath.Join(t.TempDir(), "rule.yaml")

	tried, refused := 0, 0
	for rule := range strings.SplitSeq(string(valid), "---\n") {
		create := creator(t, server, rule)
		must(t, server.Await(t.Context(), "a valid rule", func(context.Context) error { return create(rule) }))
		for _, text := range append(g.slips(rule), rule) {
			must(t, os.WriteFile(path, []byte(text), 0o600))
			refusal := create(text)
			set, err := rules.Loader{What: "rules", Namespace: "default", Validate: kube.ValidateRule}.Load(workspace.New(nil), []string{path})
			switch tried++; {
			case refusal == nil && err != nil && !isRefusedByKubectl(text):
				t.Errorf("the server takes this rule, and podtailor says: %v\n%s", err, text)
			case refusal == nil:
			case err != nil || len(set.Warnings) > 0:
				refused++
			default:
				// The engine that reads the rule may still object.
				if refused++; podtailor(t, "", "check", pod, "--rules", path).exit < 2 {
					t.Errorf("podtailor passes this rule in silence, and the server says: %v\n%s", refusal, text)
				}
			}
		}
	}
	t.Logf("the server refused %d of %d rules", refused, tried)
}

// isRefusedByKubectl covers the slips for which a server would take what it lacks
// from the request's URL, or would never read to the end.
func isRefusedByKubectl(text string) bool {
	_, err := manifest.Read("", []byte(text))
	return err != nil
}

// installEngineCRDs takes them from the modules that podtailor is built with.
func installEngineCRDs(t *testing.T, server *cluster.Cluster) {
	t.Helper()
	for module, paths := range map[string][]string{
		"github.com/kyverno/kyverno": {"config/crds/kyverno/kyverno.io_clusterpolicies.yaml", "config/crds/policies.kyverno.io/policies.kyverno.io_validatingpolicies.yaml"},
		"github.com/open-policy-agent/gatekeeper/v3": {
			"charts/gatekeeper/crds/assign-customresourcedefinition.yaml", "charts/gatekeeper/crds/constrainttemplate-customresourcedefinition.yaml",
		},
	} {
		list := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", module)
		if strings.Contains(module, "kyverno") {
			list.Dir = "../../kyverno"
		}
		dir, err := list.Output()
		must(t, err)
		for _, path := range paths {
			crd, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), path))
			must(t, err)
			must(t, server.Apply(t.Context(), "", string(crd)))
		}
	}
}

// creator returns a strict dry run of any text, as the kind of a valid rule.
func creator(t *testing.T, server *cluster.Cluster, rule string) func(text string) error {
	t.Helper()
	objects, err := manifest.Read("", []byte(rule))
	must(t, err)
	kind := objects[0].GroupVersionKind()
	url := "/apis/" + kind.GroupVersion().String()
	if kind.Group == "" {
		url = "/api/v1"
	}
	if objects[0].GetNamespace() != "" {
		url += "/namespaces/default"
	}
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	if kind.Kind == "Assign" {
		resource.Resource = "assign"
	}
	return func(text string) error {
		return server.Client.CoreV1().RESTClient().Post().AbsPath(url, resource.Resource).
			Param("dryRun", metav1.DryRunAll).Param("fieldValidation", metav1.FieldValidationStrict).
			SetHeader("Content-Type", "application/yaml").Body([]byte(text)).Do(t.Context()).Error()
	}
}

var keyLine = regexp.MustCompile(`^( *)(- )?([\w./-]+):`)

// slips returns a rule once for each key and each way to mistype it.
func (g generator) slips(rule string) []string {
	lines := slices.Collect(strings.Lines(rule))
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	var texts []string
	for i, line := range lines {
		m := keyLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		// The key's block is its line and what belongs to it.
		end := i + 1
		for end < len(lines) && (depth(lines[end]) > len(m[1]) || m[2] == "" && strings.HasPrefix(lines[end], m[1]+"- ")) {
			end++
		}
		block := strings.Join(lines[i:end], "")
		for _, changed := range []string{
			strings.Replace(block, m[3], g.misspell(m[3]), 1),
			regexp.MustCompile(`(?m)^.`).ReplaceAllString(block, "  $0"),
			regexp.MustCompile(`(?m)^  `).ReplaceAllString(block, ""),
			block + block,
		} {
			texts = append(texts, fmt.Sprint(strings.Join(lines[:i], ""), changed, strings.Join(lines[end:], "")))
		}
	}
	return texts
}

func (g generator) misspell(word string) string {
	i := g.IntN(len(word) - 1)
	return oneOf(g,
		word[:i]+word[i+1:], word[:i+1]+word[i:], word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:],
		word+"s", strings.ToUpper(word[:1])+word[1:], word[:i]+"x"+word[i+1:],
	)
}

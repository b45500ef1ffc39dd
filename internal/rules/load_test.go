package rules_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/workspace"
)

const (
	quota    = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q}\n"
	policy   = "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: p}\n"
	template = `apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: limits}
spec: {crd: {spec: {names: {kind: Limits}, validation: {openAPIV3Schema: {type: object, properties: {memory: {type: string}}}}}}}
---
`
	constraint = "apiVersion: constraints.gatekeeper.sh/v1beta1\nkind: Limits\nmetadata: {name: c}\n"
	poolCRD    = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nodepools.karpenter.sh}
spec:
  group: karpenter.sh
  names: {kind: NodePool}
  scope: Cluster
  versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: {properties: {weights: {}}}}}}}]
---
`
	pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\n"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func load(paths ...string) (*rules.Set, error) { return rules.Load(workspace.New(nil), paths, "n") }

func TestSlips(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, c := range map[string]struct{ file, want string }{
		"misspelt field":    {quota + "spec: {hards: {}}", `r.yaml:4: ResourceQuota n/q: unknown field "spec.hards" (did you mean "hard"?)`},
		"far field":         {quota + "spec: {ceiling: {}}", `r.yaml:4: ResourceQuota n/q: unknown field "spec.ceiling"`},
		"too far out":       {quota + "spec:\n  hard:\n  limits.cpu: 1", `r.yaml:6: ResourceQuota n/q: unknown field "spec.limits.cpu" (did you mean it to be under "hard"?)`},
		"too far in":        {policy + "spec:\n  rules:\n  - name: r\n    background: true", `r.yaml:7: ClusterPolicy p: unknown field "spec.rules[0].background" (did you mean it to be one level further out?)`},
		"swapped letters":   {policy + "spec: {rlues: []}", `r.yaml:4: ClusterPolicy p: unknown field "spec.rlues" (did you mean "rules"?)`},
		"newer field":       {policy + "spec: {forecast: true}", `warning r.yaml:4: unknown field "spec.forecast"`},
		"metadata":          {strings.Replace(pool, "}", ", label: {}}", 1), `r.yaml:3: NodePool a: unknown field "metadata.label" (did you mean "labels"?)`},
		"free-form field":   {policy + "spec: {rules: [{validate: {pattern: {anything: 1}}}]}", ""},
		"field of its CRD":  {poolCRD + pool + "spec: {weights: 1}", ""},
		"not in its CRD":    {poolCRD + pool + "spec: {limits: {}}", `r.yaml:13: NodePool a: unknown field "spec.limits"`},
		"parameter":         {template + constraint + "spec: {parameters: {memroy: 1Gi}}", `r.yaml:9: Limits c: unknown field "spec.parameters.memroy" (did you mean "memory"?)`},
		"legacy parameter":  {strings.Replace(template, "sh/v1", "sh/v1beta1", 1) + constraint + "spec: {parameters: {memroy: 1Gi}}", ""},
		"constraint match":  {template + constraint + "spec: {match: {kind: []}}", `r.yaml:9: Limits c: unknown field "spec.match.kind" (did you mean "kinds"?)`},
		"repeated key":      {quota + "spec: {}\nspec: {}", `r.yaml:5: ResourceQuota n/q: key "spec" is given twice (the one on line 5 replaces the one on line 4)`},
		"repeated in JSON":  {`{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a", "name": "b"}}`, `r.yaml:1: Node b: key "name" is given twice under metadata (the one on line 1 replaces the one on line 1)`},
		"repeated in lists": {"apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Node, metadata: {name: a, name: b}}", `r.yaml:4: Node b: key "name" is given twice under metadata (the one on line 4 replaces the one on line 4)`},
		"merged key":        {quota + "spec: {hard: {<<: {pods: 1}, pods: 2}}", ""},
		"lost separator":    {quota + policy, `read rules "r.yaml": line 5: key "kind" is given twice, on lines 2 and 5; put a line of --- between two objects`},
		"misspelt group":    {strings.Replace(policy, "kyverno", "kyvenro", 1), `r.yaml:1: ClusterPolicy n/p: no matches for kind "ClusterPolicy" in version "kyvenro.io/v1" (did you mean the group kyverno.io?)`},
		"no version":        {strings.Replace(pool, "/v1", "", 1), `r.yaml:1: NodePool n/a: no matches for kind "NodePool" in version "karpenter.sh" (did you mean the group karpenter.sh?)`},
		"sibling group":     {strings.Replace(policy, "kyverno", "policies.kyverno", 1), `r.yaml:1: ClusterPolicy p: no matches for kind "ClusterPolicy" in version "policies.kyverno.io/v1" (did you mean the group kyverno.io?)`},
		"another's kind":    {quota + "---\n" + strings.Replace(policy, "kyverno.io", "nvidia.com", 1), ""},
		"misspelt kind":     {strings.Replace(pool, "Pool", "pool", 1), `r.yaml:2: Nodepool a: no matches for kind "Nodepool" in version "karpenter.sh/v1" (did you mean NodePool?)`},
		"no name":           {"apiVersion: v1\nkind: Namespace\nmetadata: {labels: {name: a}}", "r.yaml:3: Namespace : metadata.name is required"},
		"export":            {strings.Replace(quota, "}", ", uid: a}", 1) + "spec: {ceiling: {}}", ""},
		"edited export":     {strings.Replace(quota, "}", ", uid: a}", 1) + "spec: {hards: {}}", `warning r.yaml:4: unknown field "spec.hards"`},
		"snapshot":          {"{apiVersion: podtailor.dev/v1alpha1, kind: Snapshot, spec: {kubeVersion: '1.40'}}\n---\n" + quota + "spec: {ceiling: {}}", ""},
	} {
		write(t, "r.yaml", c.file)
		set, err := load("r.yaml")
		got := ""
		if err != nil {
			got = err.Error()
		} else {
			for _, f := range set.Warnings {
				got += fmt.Sprintf("%s %s: %s", f.Severity, f.Origin, f.Message)
			}
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestLinkedDirectories(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "repository/.git/HEAD", "")
	write(t, "repository/common/quota.yaml", quota)
	write(t, "repository/rules/policy.yaml", policy)
	write(t, "repository/rules/.hidden/pool.yaml", pool)
	write(t, "elsewhere/pool.yaml", pool)
	link := func(target, name string) {
		if err := os.Symlink(target, "repository/"+name); err != nil {
			t.Skip(err)
		}
	}
	link("../common", "rules/common")
	link("../common", "rules/twice")
	link("../rules", "common/back")
	link("..", "rules/up")
	set, err := load("repository/rules")
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, o := range set.All() {
		files = append(files, filepath.ToSlash(o.Origin.File))
	}
	if diff := cmp.Diff([]string{"repository/rules/common/quota.yaml", "repository/rules/policy.yaml"}, files); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	link("../../elsewhere", "rules/out")
	if _, err := load("repository/rules"); !errors.Is(err, workspace.ErrOutside) {
		t.Errorf("got %v for a link out of the repository", err)
	}
}

func TestReplacedRule(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.yaml", quota+"spec: {hard: {pods: 1}}")
	write(t, "same.yaml", quota+"spec: {hard: {pods: 1}}")
	write(t, "b.yaml", quota+"spec: {hard: {pods: 2}}")
	must := func(paths ...string) *rules.Set {
		set, err := load(paths...)
		if err != nil {
			t.Fatal(err)
		}
		return set
	}
	want := []string{"ResourceQuota n/q is given twice: the one at b.yaml:1 replaces the one at a.yaml:1"}
	for _, set := range []*rules.Set{must("same.yaml", "a.yaml", "b.yaml"), must("a.yaml").Join(must("b.yaml"))} {
		if diff := cmp.Diff(want, set.Notes); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		if got := set.Get("", "ResourceQuota", "n", "q").Origin.File; got != "b.yaml" {
			t.Errorf("the quota of %s counts", got)
		}
	}
}

func TestPathWithoutRules(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "rules/service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: a}}")
	if _, err := load("rules"); err == nil || !strings.HasPrefix(err.Error(), `read rules "rules": it holds no rule`) {
		t.Errorf("got %v", err)
	}
}

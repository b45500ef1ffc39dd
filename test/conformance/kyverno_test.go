package conformance

import (
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/admit/kyverno"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// kyvernoSuite is a kyverno-test.yaml.
type kyvernoSuite struct {
	Policies, Resources, Exceptions []string
	Variables                       string
	Results                         []kyvernoResult
}

type kyvernoResult struct {
	Kind, Policy, Rule, Result, PatchedResources string
	Resources                                    []string
}

// kyvernoValues is what a suite puts in the place of a cluster.
type kyvernoValues struct {
	GlobalValues      map[string]any
	NamespaceSelector []struct {
		Name   string
		Labels map[string]string
	}
	Policies []struct {
		Resources []struct {
			Name   string
			Values map[string]any
		}
	}
}

func (v kyvernoValues) creates(pod string) bool {
	operation := v.GlobalValues["request.operation"]
	for _, p := range v.Policies {
		for _, r := range p.Resources {
			if own, ok := r.Values["request.operation"]; ok && r.Name == pod {
				operation = own
			}
		}
	}
	return operation == nil || operation == "CREATE"
}

// TestKyvernoPolicies runs kyverno/policies.
func TestKyvernoPolicies(t *testing.T) {
	root, files := suites(t, "PODTAILOR_KYVERNO_POLICIES", ".kyverno-test/kyverno-test.yaml")
	// The child must be of this test's version, which a released one is not.
	bin := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "-C", "../../kyverno", "build", "-buildvcs=false", "-o", filepath.Join(bin, "podtailor-kyverno"), ".")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	t.Setenv("PATH", bin)
	counts := tally{}
	for _, file := range files {
		var suite kyvernoSuite
		parse(t, file, &suite)
		if !slices.ContainsFunc(suite.Results, func(r kyvernoResult) bool { return r.Kind == "Pod" }) {
			continue
		}
		dir := filepath.Dir(file)
		t.Run(strings.TrimPrefix(filepath.Dir(dir), root), func(t *testing.T) { suite.run(t, dir, counts) })
	}
	counts.log(t)
}

func (suite kyvernoSuite) run(t *testing.T, dir string, counts tally) {
	l := library{stage: result.StageKyverno, rules: read(t, dir, suite.Exceptions...), start: new(kyverno.Spare).New}
	// Kyverno's CLI has no resource filters, and some cases are in kube-system.
	l.rules = append(l.rules, manifest.New(map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "kyverno", "namespace": "kyverno"},
	}, result.Origin{}))
	for _, policy := range read(t, dir, suite.Policies...) {
		l.rules = append(l.rules, enforced(policy))
	}
	var values kyvernoValues
	if suite.Variables != "" {
		parse(t, filepath.Join(dir, suite.Variables), &values)
	}
	for _, n := range values.NamespaceSelector {
		l.rules = append(l.rules, namespace(n.Name, n.Labels))
	}
	resources := read(t, dir, suite.Resources...)
	var cases []podCase
	for _, r := range suite.Results {
		for _, name := range r.Resources {
			switch pod := findPod(resources, name); {
			case r.Kind != "Pod":
			case pod == nil || r.PatchedResources != "" && findPod(read(t, dir, r.PatchedResources), pod.GetName()) == nil:
				counts["left out: the suite lacks a pod that it names"]++
			case !values.creates(pod.GetName()):
				counts[notACreation]++
			default:
				cases = append(cases, podCase{name: t.Name() + " " + r.Rule + " " + name + " " + r.Result, pod: pod, about: r.about, holds: r.expectation(t, dir, pod)})
			}
		}
	}
	if len(cases) > 0 {
		l.run(t, cases, counts)
	}
}

// findPod returns the first Pod that "name" or "namespace/name" names.
func findPod(objects []*manifest.Object, name string) *manifest.Object {
	for _, o := range objects {
		if o = o.InNamespace(corev1.NamespaceDefault); o.GetKind() == "Pod" && (name == o.GetName() || name == o.GetNamespace()+"/"+o.GetName()) {
			return o
		}
	}
	return nil
}

func (r kyvernoResult) about(f result.Finding) bool {
	ofRule := r.Rule == "" || strings.HasPrefix(f.Message, r.Rule+": ") || strings.HasPrefix(f.Message, "rule "+r.Rule+" ")
	ofPolicy := strings.HasPrefix(strings.ToLower(f.Message), "policy ") || strings.HasPrefix(f.Message, "failed to ")
	return f.Rule == r.Policy[strings.LastIndex(r.Policy, "/")+1:] && (ofRule || ofPolicy)
}

func (r kyvernoResult) expectation(t *testing.T, dir string, pod *manifest.Object) func(outcome) bool {
	if r.PatchedResources == "" {
		return func(o outcome) bool { return (len(o.findings) > 0) == (r.Result == "fail") }
	}
	patched := findPod(read(t, dir, r.PatchedResources), pod.GetName())
	// The server adds to the pod, so only what the policy should change is compared.
	changes := fieldpath.Changed(pod.Object, patched.Object)
	return func(o outcome) bool {
		same := len(o.findings) == 0 && o.mutated == (len(changes) > 0)
		for _, path := range changes {
			want, _ := path.Get(patched.Object)
			got, _ := path.Get(o.object)
			same = same && reflect.DeepEqual(want, got)
		}
		// A suite marks with "fail" a patched resource that is wrong on purpose.
		return same == (r.Result != "fail")
	}
}

// enforced returns the policy in enforcing mode. The library's policies audit,
// and an audit that cannot be evaluated says nothing, which would look like a pass.
func enforced(policy *manifest.Object) *manifest.Object {
	spec := fieldpath.Keys("spec")
	switch policy.GetKind() {
	case "ValidatingPolicy", "ImageValidatingPolicy":
		return policy.With(spec.Key("validationActions"), []any{"Deny"})
	case "ClusterPolicy", "Policy":
		value, _ := spec.Key("rules").Get(policy.Object)
		rules, _ := value.([]any)
		for i := range rules {
			policy = policy.Holding(spec.Key("rules").Index(i).Key("validate", "failureAction").Delete(policy.Object))
		}
		return policy.With(spec.Key("validationFailureAction"), "Enforce")
	}
	return policy
}

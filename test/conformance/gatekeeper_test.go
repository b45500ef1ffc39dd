package conformance

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit/gatekeeper"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// gatorSuite is a suite.yaml.
type gatorSuite struct {
	Tests []struct {
		Name, Template, Constraint string
		Cases                      []struct {
			Name, Object string
			Inventory    []string
			Assertions   []gatorAssertion
		}
	}
}

// gatorAssertion counts the violations whose message matches.
type gatorAssertion struct {
	// Violations is a count, or whether there are any. Unset means some.
	Violations any
	Message    string
}

func (a gatorAssertion) holds(findings []result.Finding) bool {
	count := 0
	for _, f := range findings {
		if regexp.MustCompile(a.Message).MatchString(strings.TrimPrefix(f.Message, "["+f.Rule+"] ")) {
			count++
		}
	}
	if exactly, ok := a.Violations.(float64); ok {
		return count == int(exactly)
	}
	return (count > 0) == (a.Violations != false && a.Violations != "no")
}

// TestGatekeeperLibrary runs open-policy-agent/gatekeeper-library. Gatekeeper
// prefers a template's CEL, so each case runs a second time with Rego only.
func TestGatekeeperLibrary(t *testing.T) {
	root, files := suites(t, "PODTAILOR_GATEKEEPER_LIBRARY", "library/*/*/suite.yaml")
	for _, regoOnly := range []bool{false, true} {
		counts := tally{}
		for _, file := range files {
			var suite gatorSuite
			parse(t, file, &suite)
			dir := filepath.Dir(file)
			for _, test := range suite.Tests {
				policy := read(t, dir, test.Template, test.Constraint)
				if regoOnly {
					policy[0] = withoutCEL(policy[0])
				}
				for _, c := range test.Cases {
					pod, created := podOf(read(t, dir, c.Object)[0])
					if pod == nil {
						continue
					}
					if !created {
						counts[notACreation]++
						continue
					}
					l := library{stage: result.StageGatekeeper, rules: append(read(t, dir, c.Inventory...), policy...), start: gatekeeper.New}
					l.run(t, []podCase{{
						name: filepath.Join(strings.TrimPrefix(dir, root), test.Name, c.Name), pod: pod,
						holds: func(o outcome) bool {
							return !slices.ContainsFunc(c.Assertions, func(a gatorAssertion) bool { return !a.holds(o.findings) })
						},
					}}, counts)
				}
			}
		}
		t.Logf("with Rego only: %t", regoOnly)
		counts.log(t)
	}
}

// podOf returns a case's Pod, which may stand inside an AdmissionReview.
func podOf(o *manifest.Object) (pod *manifest.Object, created bool) {
	created = true
	if o.GetKind() == "AdmissionReview" {
		operation, _, _ := unstructured.NestedString(o.Object, "request", "operation")
		content, _, _ := unstructured.NestedMap(o.Object, "request", "object")
		o, created = manifest.New(content, o.Origin), operation == "CREATE"
	}
	if o.GetKind() != "Pod" {
		return nil, false
	}
	return o.InNamespace(corev1.NamespaceDefault), created
}

func withoutCEL(template *manifest.Object) *manifest.Object {
	path := fieldpath.Keys("spec", "targets").Index(0).Key("code")
	value, _ := path.Get(template.Object)
	code, _ := value.([]any)
	return template.With(path, slices.DeleteFunc(slices.Clone(code), func(entry any) bool {
		engine, _ := fieldpath.Keys("engine").Get(entry)
		return engine != "Rego"
	}))
}

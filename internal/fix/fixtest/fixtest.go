// Package fixtest checks small inputs for the tests of fix and its packages.
package fixtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

// Restricted is the rules of a default namespace at Pod Security's restricted level.
const Restricted = "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}"

// Policy is the rules by which a CEL expression must hold for every pod.
func Policy(name, expression string) string {
	return fmt.Sprintf(`---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: %[1]s}, spec: {validations: [{expression: %[2]q}],
 matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %[1]s}, spec: {policyName: %[1]s, validationActions: [Deny]}}
`, name, expression)
}

// Checker checks a Pod with the given spec against some rules.
func Checker(t *testing.T, spec, rules string) (*check.Checker, *workspace.Files) {
	t.Helper()
	dir, files := t.TempDir(), workspace.New(nil)
	input, rulesFile := filepath.Join(dir, "pod.yaml"), filepath.Join(dir, "rules.yaml")
	pod := "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: " + spec + "\n"
	if err := errors.Join(os.WriteFile(input, []byte(pod), 0o600), os.WriteFile(rulesFile, []byte(rules), 0o600)); err != nil {
		t.Fatal(err)
	}
	checker, err := check.New(files, check.Options{Inputs: discover.Options{Inputs: []string{input}}, Rules: []string{rulesFile}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(checker.Close)
	return checker, files
}

// Answer runs some remedies on a Pod with the given spec.
func Answer(t *testing.T, spec, rules string, remedies ...remedy.Remedy) remedy.Answer {
	t.Helper()
	checker, files := Checker(t, spec, rules)
	run, err := checker.Run(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	answer, err := remedy.Run(t.Context(), run.Pods[0], remedies...)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// Spell gives each edit as "container name=value", with a "!" for a risk.
func Spell(edits []edit.Edit) (lines []string) {
	for _, e := range edits {
		line := strings.TrimSpace(e.Container + " " + e.Name() + "=" + quantity.Text(e.Value))
		if e.Risk != "" {
			line += "!"
		}
		lines = append(lines, line)
	}
	return lines
}

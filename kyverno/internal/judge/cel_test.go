package judge

import (
	"fmt"
	"strings"
	"testing"
)

const (
	podRules   = `resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]`
	celInDoubt = "undecided policy p "
)

// celPolicy is a policy p over pods.
func celPolicy(kind string, spec ...string) []string {
	return one("{apiVersion: policies.kyverno.io/v1, kind: " + kind + ", metadata: {name: p, namespace: shop}, spec: {matchConstraints: {" + podRules + "}, " + strings.Join(spec, ", ") + "}}")
}

func inGold(policy []string) []string {
	return one(strings.Replace(policy[0], podRules, podRules+", namespaceSelector: {matchLabels: {tier: gold}}", 1))
}

func validation(expression string) string {
	return fmt.Sprintf("validations: [{expression: %q, message: refused}]", expression)
}

func condition(expression string) string {
	return fmt.Sprintf("matchConditions: [{name: m, expression: %q}]", expression)
}

func TestValidatingPolicy(t *testing.T) {
	const kind, failed = "ValidatingPolicy", "Policy p failed: refused"
	never := validation("size(object.spec.containers) == 0")
	playAll(t, map[string]scene{
		"deny":       {policies: celPolicy(kind, never), want: one("error " + failed)},
		"audit":      {policies: celPolicy(kind, never, "validationActions: [Audit]"), want: one("warning " + failed)},
		"autogen":    {policies: celPolicy(kind, never), object: deployment, want: one("error " + failed)},
		"namespaced": {policies: celPolicy("Namespaced"+kind, never), want: one("error " + failed)},
		"exception": {
			policies: celPolicy(kind, never), want: one("assumes Kyverno is set to honour PolicyException shop/e"),
			objects: one("{apiVersion: policies.kyverno.io/v1, kind: PolicyException, metadata: {name: e, namespace: shop}, spec: {policyRefs: [{name: p, kind: " + kind + "}], " + condition("object.metadata.name == 'web'") + "}}"),
		},
		"expired exception": {
			policies: celPolicy(kind, never), want: one("error " + failed),
			objects: one(`{apiVersion: policies.kyverno.io/v1, kind: PolicyException, metadata: {name: e}, spec: {expiresAt: "2020-01-01T00:00:00Z", policyRefs: [{name: p, kind: ` + kind + "}]}}"),
		},
		"a generated admission policy has no filters": {
			policies: celPolicy(kind, never, "autogen: {podControllers: {controllers: []}, validatingAdmissionPolicy: {enabled: true}}"),
			config:   map[string]string{"resourceFilters": "[Pod,shop,*]"}, want: one("error " + failed),
		},
		"none is generated beside autogen": {
			policies: celPolicy(kind, never, "autogen: {podControllers: {controllers: [deployments]}, validatingAdmissionPolicy: {enabled: true}}"),
			config:   map[string]string{"resourceFilters": "[Pod,shop,*]"},
		},
		"error":                   {policies: celPolicy(kind, validation("object.absent == 1")), want: one("error Policy p error: error: no such key: absent")},
		"ignored match error":     {policies: celPolicy(kind, never, condition("object.absent == 1"), "failurePolicy: Ignore")},
		"known namespace":         {policies: inGold(celPolicy(kind, never)), labels: gold(), want: one("error " + failed)},
		"unknown namespace":       {policies: inGold(celPolicy(kind, never)), want: one(celInDoubt + onLabels)},
		"reads known namespace":   {policies: celPolicy(kind, validation("namespaceObject.metadata.labels.tier == 'gold'")), labels: gold()},
		"reads unknown namespace": {policies: celPolicy(kind, validation("'tier' in namespaceObject.metadata.labels")), want: one(celInDoubt + onLabels)},
		"unknown user":            {policies: celPolicy(kind, never, condition("request.userInfo.username == 'eve'"), "failurePolicy: Ignore"), want: one(celInDoubt + onUser)},
		"user does not matter":    {policies: celPolicy(kind, validation("request.userInfo.username == 'root' || !has(object.spec.hostPID)"))},
		"known user":              {policies: celPolicy(kind, validation("request.userInfo.username != 'eve'")), user: "eve", want: one("error " + failed)},
	})
}

func TestMutatingPolicy(t *testing.T) {
	const merge = `mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression:
  "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'app', workingDir: '/srv'}]}}"}}]`
	const patch = `mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/labels/by', value: request.userInfo.username}]"}}]`
	playAll(t, map[string]scene{
		"merge":             {policies: celPolicy("MutatingPolicy", merge), want: one("mpol add /spec/containers/0/workingDir /srv")},
		"namespaced":        {policies: celPolicy("NamespacedMutatingPolicy", patch), user: "eve", want: one("nmpol add /metadata/labels/by eve")},
		"unknown user":      {policies: celPolicy("MutatingPolicy", patch), want: one(celInDoubt + onUser)},
		"unknown namespace": {policies: inGold(celPolicy("MutatingPolicy", merge)), want: one(celInDoubt + onLabels)},
	})
}

package judge

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
)

const (
	badPatch      = `mutate: {patchesJson6902: '[{op: add, path: /kind, value: Job}]'}`
	badPatchWarns = "warning r: failed to patch resource: failed to decode patches: invalid state detected"
)

func named(name string, policy []string) []string {
	return one(strings.Replace(policy[0], "{name: p", "{name: "+name, 1))
}

// A real Kyverno gives its webhooks these names, less their domain.
func TestEachMutatingWebhookIsAStep(t *testing.T) {
	const patch = `mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/subdomain', value: 'a'}]"}}]`
	_, loaded := newCluster(wire.Load{Policies: toJSON(t, slices.Concat(
		clusterPolicy(enforcing, pods, needsTeam),
		celPolicy("NamespacedMutatingPolicy", patch, condition("true")),
		clusterPolicy("failurePolicy: Ignore", pods, addsTeam),
		clusterPolicy(auditing+ownWebhook, pods, addsTeam),
		clusterPolicy(auditing, pods, addsTeam),
		celPolicy("MutatingPolicy", patch, condition("true")),
		inGold(celPolicy("MutatingPolicy", patch)),
	)...)}, time.Minute)
	want := []wire.Step{
		"mpol-fail-9431f7e3", "mpol-fail-finegrained-p", "mutate-fail", "mutate-fail-finegrained-p", "mutate-ignore", "nmpol-fail-finegrained-shop-p", wire.Validate,
	}
	if diff := cmp.Diff(wire.Loaded{Steps: want}, loaded); diff != "" {
		t.Error(diff)
	}
}

func TestMutationsInAnyOrder(t *testing.T) {
	adds := func(name, label string) []string {
		return named(name, clusterPolicy(auditing, pods, strings.Replace(addsTeam, "+(team): a", label, 1)))
	}
	playAll(t, map[string]scene{
		"the same label": {
			policies: slices.Concat(adds("a", "+(team): a"), adds("b", "+(app): b"), adds("c", "+(team): c")),
			want:     []string{"unordered [0 2]", "mutate add /metadata/labels/team a"},
		},
		"the same value": {policies: slices.Concat(adds("a", "team: a"), adds("b", "team: a")), want: one("mutate add /metadata/labels/team a")},
		"a patch that fails open stops those after it": {
			policies: slices.Concat(named("a", clusterPolicy("failurePolicy: Ignore", pods, badPatch)), named("b", clusterPolicy("failurePolicy: Ignore", pods, addsTeam))),
			want:     []string{badPatchWarns, "unordered [0 1]"},
		},
		"an empty list is one to the next policy": {
			policies: slices.Concat(
				named("a", celPolicy("MutatingPolicy", `mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{volumes: []}}"}}]`)),
				named("b", celPolicy("MutatingPolicy", `mutations: [{patchType: JSONPatch, jsonPatch: {expression:
  "object.spec.?volumes.orValue([]).map(v, JSONPatch{op: 'add', path: '/spec/subdomain', value: v.name})"}}]`)),
			),
			want: one("mpol add /spec/volumes []"),
		},
		"a namespace's own policy comes last": {
			policies: append(adds("b", "+(team): b"), strings.NewReplacer("ClusterPolicy", "Policy", "{name: a", "{namespace: shop, name: a").Replace(adds("a", "+(team): a")[0])),
			want:     one("mutate add /metadata/labels/team b"),
		},
	})
}

func TestWebhookConditions(t *testing.T) {
	const kind = "ValidatingPolicy"
	const failed = "error expression '!((object.apiVersion == 'v1' && object.kind =='Pod')) || (object.absent == 1)' resulted in error: no such key: absent"
	passes, never, errs := validation("true"), validation("false"), condition("object.absent == 1")
	optOut := map[string]string{"matchConditions": `[{"name": "m", "expression": "object.metadata.name != 'web'"}]`}
	playAll(t, map[string]scene{
		"an error refuses, though the policy audits": {policies: celPolicy(kind, passes, errs, "validationActions: [Audit]"), want: one(failed)},
		"an error refuses what Kyverno filters": {
			policies: celPolicy(kind, passes, errs), config: map[string]string{"resourceFilters": "[Pod,shop,*]"}, want: one(failed),
		},
		"an error in a condition that Kyverno keeps to itself": {
			policies: celPolicy(kind, passes, condition("namespaceObject.metadata.name == object.absent"), "validationActions: [Audit]"), labels: gold(),
			want: one("warning Policy p error: failed to load context: no such key: absent"),
		},
		"the ConfigMap's hold for the shared webhook": {policies: clusterPolicy(enforcing, pods, needsTeam), config: optOut},
		"not for a policy's own":                      {policies: clusterPolicy(enforcing+ownWebhook, pods, needsTeam), config: optOut, want: one("error " + noTeam)},
		"nor for a CEL policy's":                      {policies: celPolicy(kind, never), config: optOut, want: one("error Policy p failed: refused")},
		"a webhook that is not called says so": {
			policies: clusterPolicy(auditing+strings.Replace(ownWebhook, "true", "false", 1), pods, addsTeam), want: one("mutate-fail-finegrained-p is not called"),
		},
	})
}

package judge

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

const (
	pods      = "match: {any: [{resources: {kinds: [Pod]}}]}"
	needsTeam = `validate: {message: name a team, pattern: {metadata: {labels: {team: "?*"}}}}`
	needsApp  = `validate: {pattern: {metadata: {labels: {app: "?*"}}}}`
	noTeam    = "r: validation error: name a team. rule r failed at path /metadata/labels/team/"
	goldPods  = "match: {any: [{resources: {kinds: [Pod], namespaceSelector: {matchLabels: {tier: gold}}}}]}"
	addsTeam  = "mutate: {patchStrategicMerge: {metadata: {labels: {+(team): a}}}}"

	inDoubt     = "undecided rule r of policy p "
	onUser      = "depends on who sends the request, which is not known"
	onLabels    = "depends on the namespace"
	offTheNet   = ", and policies may not reach the network or the disk"
	enforcing   = "validationFailureAction: Enforce"
	auditing    = "validationFailureAction: Audit"
	auditInShop = "validationFailureActionOverrides: [{action: Audit, namespaces: [shop]}]"
	ownWebhook  = `, webhookConfiguration: {matchConditions: [{name: m, expression: "true"}]}`
	controller  = "system:serviceaccount:kube-system:replicaset-controller"
)

func gold() map[string]string { return map[string]string{"tier": "gold"} }

// clusterPolicy is a policy p with the settings and one rule r.
func clusterPolicy(settings string, rule ...string) []string {
	return one("{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {" + settings + ", rules: [{name: r, " + strings.Join(rule, ", ") + "}]}}")
}

func denyIf(key string) string {
	return `validate: {message: denied, deny: {conditions: {all: [{key: "{{ ` + key + ` }}", operator: Equals, value: web}]}}}`
}

func exceptionFor(resources string) []string {
	return one(`{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: e, namespace: shop},
  spec: {exceptions: [{policyName: p, ruleNames: [r]}], match: {any: [{resources: {` + resources + "}}]}}}")
}

func TestValidateRules(t *testing.T) {
	team := clusterPolicy(enforcing, pods, needsTeam)
	namespacedIn := func(namespace string) []string {
		return one(strings.Replace(team[0], "ClusterPolicy, metadata: {", "Policy, metadata: {namespace: "+namespace+", ", 1))
	}
	withParameters := func(ref string) []string {
		return clusterPolicy(enforcing, pods, "validate: {cel: {paramKind: {apiVersion: v1, kind: ConfigMap}, paramRef: {"+ref+`}, expressions: [{expression: "false"}]}}`)
	}
	broken := denyIf("request.object.absent")
	const brokenSays = "r: failed to check deny conditions: failed to substitute variables in condition key: failed to resolve request.object.absent at path : JMESPath query failed: Unknown key \"absent\" in path"
	playAll(t, map[string]scene{
		"enforce": {policies: team, want: one("error " + noTeam)},
		"pass":    {policies: clusterPolicy(enforcing, pods, needsApp)},
		"audit":   {policies: clusterPolicy(auditing, pods, needsTeam), want: one("warning " + noTeam)},
		"autogen": {policies: team, object: deployment,
			want: one("error autogen-r: validation error: name a team. rule autogen-r failed at path /spec/template/metadata/labels/team/")},
		"override":        {policies: clusterPolicy(auditing+", validationFailureActionOverrides: [{action: Enforce, namespaces: [sh*]}]", pods, needsTeam), want: one("error " + noTeam)},
		"own namespace":   {policies: namespacedIn("shop"), want: one("error " + noTeam)},
		"other namespace": {policies: namespacedIn("bank")},
		"background only": {policies: clusterPolicy(enforcing+", admission: false", pods, needsTeam)},
		"precondition":    {policies: clusterPolicy(enforcing, pods, needsTeam, `preconditions: {all: [{key: "{{ request.operation }}", operator: Equals, value: UPDATE}]}`)},
		"filtered":        {policies: team, config: map[string]string{"resourceFilters": "[Pod,shop,*]"}},
		"excluded user":   {policies: team, user: controller, config: map[string]string{"excludeUsernames": controller}},
		"webhook condition": {policies: clusterPolicy(enforcing+`, webhookConfiguration: {matchConditions: [{name: m, expression: "object.metadata.name == 'db'"}]}`,
			pods, needsTeam)},
		"error fails closed": {policies: clusterPolicy(enforcing, pods, broken), want: one("error " + brokenSays)},
		"error ignored":      {policies: clusterPolicy(enforcing+", failurePolicy: Ignore", pods, broken), want: one("warning " + brokenSays)},
		"beside a rule that generates": {
			policies: clusterPolicy(enforcing, pods, needsTeam+"}, {name: s", "match: {any: [{resources: {kinds: [Namespace]}}]}",
				"generate: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: owner, data: {rules: []}}"),
			want: one("error " + noTeam),
		},
		"first rule only":   {policies: clusterPolicy(enforcing+", applyRules: One", pods, needsApp+"}, {name: s", pods, needsTeam)},
		"exception":         {policies: team, objects: exceptionFor("names: [web]"), want: one("assumes Kyverno is set to honour PolicyException shop/e")},
		"other's exception": {policies: team, objects: exceptionFor("names: [db]"), want: one("error " + noTeam)},
		"ConfigMap": {
			policies: clusterPolicy(enforcing, pods, "context: [{name: m, configMap: {name: m, namespace: shop}}]", denyIf("m.data.banned")),
			objects:  one("{apiVersion: v1, kind: ConfigMap, metadata: {name: m, namespace: shop}, data: {banned: web}}"),
			want:     one("error r: denied"),
		},
		"missing ConfigMap": {
			policies: clusterPolicy(enforcing, pods, "context: [{name: m, configMap: {name: m, namespace: shop}}]", denyIf("m.data.banned || ''")),
			want: []string{
				inDoubt + "needs ConfigMap shop/m, which is not among the rules",
				"hint save the output of `kubectl get configmap m -n shop -o yaml`, and give that file with --rules",
			},
		},
		"ConfigMap that cannot exist": {
			policies: clusterPolicy(enforcing, pods, `context: [{name: m, configMap: {name: "a b", namespace: shop}}]`, denyIf("m.data.banned")),
			want: one("error r: failed to check deny conditions: failed to substitute variables in condition key: failed to resolve m.data.banned at path : " +
				`failed to retrieve config map for context entry m: failed to get configmap shop/a b : configmaps "a b" not found`),
		},
		"the policy's override beats the rule's action": {
			policies: clusterPolicy(auditInShop, pods, strings.Replace(needsTeam, "{", "{failureAction: Enforce, ", 1)), want: one("warning " + noTeam),
		},
		"but not in a webhook of its own": {
			policies: clusterPolicy(auditInShop+ownWebhook, pods, strings.Replace(needsTeam, "{", "{failureAction: Enforce, ", 1)), want: one("error " + noTeam),
		},
		"error under audit":                    {policies: clusterPolicy(auditing, pods, broken), want: one("warning " + brokenSays)},
		"error under audit in its own webhook": {policies: clusterPolicy(auditing+ownWebhook, pods, broken), want: one("error " + brokenSays)},
		"an exception's operations are ignored": {
			policies: team, objects: exceptionFor("names: [web], operations: [UPDATE]"), want: one("assumes Kyverno is set to honour PolicyException shop/e"),
		},
		"a generated admission policy has no filters": {
			policies: clusterPolicy(enforcing, pods, `validate: {cel: {generate: true, expressions: [{expression: "false", message: never}]}}`),
			config:   map[string]string{"resourceFilters": "[Pod,shop,*]"}, want: one("error r: never"),
		},
		"one that is not generated has": {
			policies: clusterPolicy(enforcing, pods, `validate: {cel: {expressions: [{expression: "false"}]}}`),
			config:   map[string]string{"resourceFilters": "[Pod,shop,*]"},
		},
		"required parameters missing": {policies: withParameters("name: m, parameterNotFoundAction: Deny"), want: one(`error r: error in parameterized resource: configmaps "m" not found`)},
		"optional parameters missing": {policies: withParameters("name: m, parameterNotFoundAction: Allow"), want: one(inDoubt + "needs ConfigMap shop/m, which is not among the rules")},
		"none selected": {
			policies: withParameters("selector: {matchLabels: {a: b}}, parameterNotFoundAction: Allow"),
			want:     one("assumes no ConfigMap with labels a=b is among the rules, so rule r of policy p is assumed not to apply"),
		},
		"CEL with parameters": {
			policies: clusterPolicy(enforcing, pods, `validate: {cel: {paramKind: {apiVersion: v1, kind: ConfigMap}, paramRef: {name: m, parameterNotFoundAction: Deny},
  expressions: [{expression: "object.metadata.name != params.data.banned", message: banned}]}}`),
			objects: one("{apiVersion: v1, kind: ConfigMap, metadata: {name: m, namespace: shop}, data: {banned: web}}"),
			want:    one("error r: banned"),
		},
	})
}

func TestRulesOverUnknowns(t *testing.T) {
	const notAdmins = "exclude: {any: [{clusterRoles: [cluster-admin]}]}"
	const unlessRoot = `preconditions: {all: [{key: "{{ request.userInfo.username }}", operator: NotEquals, value: root}]}`
	const roles = "assumes " + controller + " holds only the roles that the given bindings grant it"
	playAll(t, map[string]scene{
		"known namespace":       {policies: clusterPolicy(enforcing, goldPods, needsTeam), labels: gold(), want: one("error " + noTeam)},
		"other namespace":       {policies: clusterPolicy(enforcing, goldPods, needsTeam), labels: map[string]string{}},
		"unknown namespace":     {policies: clusterPolicy(enforcing, goldPods, needsTeam), want: one(inDoubt + onLabels)},
		"no fault either way":   {policies: clusterPolicy(enforcing, goldPods, needsApp)},
		"audit is never unsure": {policies: clusterPolicy(auditing, goldPods, needsTeam)},
		"override by labels": {
			policies: clusterPolicy(auditing+", validationFailureActionOverrides: [{action: Enforce, namespaceSelector: {matchLabels: {tier: gold}}}]", pods, needsTeam),
			want:     one(inDoubt + onLabels),
		},
		"exception by labels": {policies: clusterPolicy(enforcing, pods, needsTeam), objects: exceptionFor("namespaceSelector: {matchLabels: {tier: gold}}"), want: one(inDoubt + onLabels)},
		"mutation by labels":  {policies: clusterPolicy(auditing, goldPods, addsTeam), want: one(inDoubt + onLabels)},

		"unknown user excluded": {policies: clusterPolicy(enforcing, pods, notAdmins, needsTeam), want: one(inDoubt + onUser)},
		"controller":            {policies: clusterPolicy(enforcing, pods, notAdmins, needsTeam), user: controller, want: []string{"error " + noTeam, roles}},
		"controller is admin": {
			policies: clusterPolicy(enforcing, pods, notAdmins, needsTeam), user: controller, want: one(roles),
			objects: one(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: cluster-admin},
  subjects: [{kind: ServiceAccount, namespace: kube-system, name: replicaset-controller}]}`),
		},
		"user in a precondition":      {policies: clusterPolicy(enforcing, pods, unlessRoot, needsTeam), want: one(inDoubt + onUser)},
		"user in a needless one":      {policies: clusterPolicy(enforcing, pods, unlessRoot, needsApp)},
		"user in a condition":         {policies: clusterPolicy(enforcing, pods, denyIf("serviceAccountName")), want: one(inDoubt + onUser)},
		"the pod's account is no one": {policies: clusterPolicy(enforcing, pods, denyIf("request.object.spec.serviceAccountName || ''"))},
		"user in a message":           {policies: clusterPolicy(enforcing, pods, `validate: {message: "not for {{ request.userInfo.username }}", deny: {}}`), want: one("error r: not for (the requester)")},
		"user in CEL":                 {policies: clusterPolicy(enforcing, pods, `validate: {cel: {expressions: [{expression: "request.userInfo.username != 'eve'"}]}}`), want: one(inDoubt + onUser)},
	})
}

func TestMutateRules(t *testing.T) {
	playAll(t, map[string]scene{
		"before validation": {
			policies: append(clusterPolicy(enforcing, pods, needsTeam), clusterPolicy(auditing, pods, addsTeam)...),
			want:     one("mutate add /metadata/labels/team a"),
		},
		"autogen": {policies: clusterPolicy(auditing, pods, addsTeam), object: deployment, want: one("mutate add /spec/template/metadata/labels/team a")},
		"a rule sees the one before": {
			policies: clusterPolicy(auditing, pods, addsTeam+"}, {name: s", pods, `mutate: {patchStrategicMerge: {metadata: {labels: {team: "{{ request.object.metadata.labels.team }}b"}}}}`),
			want:     one("mutate add /metadata/labels/team ab"),
		},
		"policies that fail closed come first": {
			policies: append(clusterPolicy("failurePolicy: Ignore", pods, addsTeam), clusterPolicy(auditing, pods, strings.Replace(addsTeam, ": a}", ": b}", 1))...),
			want:     one("mutate add /metadata/labels/team b"),
		},
		"nothing to change": {policies: clusterPolicy(auditing, pods, "mutate: {patchStrategicMerge: {metadata: {labels: {+(app): db}}}}")},
	})
}

func TestPodSecurityChecksComeInOrder(t *testing.T) {
	s := scene{policies: clusterPolicy(enforcing, pods, "validate: {podSecurity: {level: restricted, version: latest, exclude: [{controlName: Host Namespaces}]}}")}
	want := regexp.MustCompile(`^error r: .*reason: allowPrivilegeEscalation .*reason: runAsNonRoot .*reason: seccompProfile, .*reason: unrestricted capabilities, `)
	for range 5 {
		if got := strings.Join(s.play(t), "\n"); !want.MatchString(got) {
			t.Fatalf("got %s", got)
		}
	}
}

func TestSlowPolicyIsStopped(t *testing.T) {
	slow := `validate: {foreach: [{list: "L", foreach: [{list: "L", foreach: [{list: "L", deny: {conditions: {all: [{key: a, operator: Equals, value: b}]}}}]}]}]}`
	list := "split('" + strings.Repeat("x", 30) + "', '')"
	playAll(t, map[string]scene{"foreach": {
		policies: clusterPolicy(enforcing, pods, strings.ReplaceAll(slow, `"L"`, `"`+list+`"`)), limit: time.Millisecond,
		want: one("undecided policy p ran for more than 1ms and was stopped"),
	}})
}

func TestRefusedPolicies(t *testing.T) {
	const undeclared = "ERROR: <input>:1:1: undeclared reference to 'nope' (in container '')\n | nope\n | ^"
	playAll(t, map[string]scene{
		"misspelt action": {policies: clusterPolicy("validationFailureAction: Enforced", pods, needsTeam),
			want: one(`refused 0: spec.validationFailureAction: Unsupported value: "Enforced": supported values: "Audit", "Enforce"`)},
		"misspelt CEL action": {policies: celPolicy("ValidatingPolicy", validation("false"), "validationActions: [deny]"),
			want: one(`refused 0: spec.validationActions[0]: Unsupported value: "deny": supported values: "Deny", "Audit", "Warn"`)},
		"two checks": {policies: clusterPolicy(enforcing, pods, "validate: {deny: {}, pattern: {a: b}}"),
			want: one("refused 0: path: spec.rules[0].validate..: only one of pattern, anyPattern, deny, foreach, cel can be specified")},
		"JMESPath": {policies: clusterPolicy(enforcing, pods, denyIf("request.object.[")),
			want: one("refused 0: policy contains invalid variables: variable substitution failed for rule r: failed to resolve request.object.[ " +
				"at path /validate/deny/conditions/all/0/key: invalid JMESPath query request.object.[: SyntaxError: Incomplete expression")},
		"CEL": {policies: clusterPolicy(enforcing, pods, `validate: {cel: {expressions: [{expression: "nope"}]}}`),
			want: one("refused 0: spec.rules[0].validate.cel: compilation failed: " + undeclared)},
		"wrong type": {policies: clusterPolicy(enforcing, "match: []", needsTeam),
			want: one("refused 0: json: cannot unmarshal array into Go struct field Rule.spec.rules.match of type v1.MatchResources")},
		"second": {policies: append(clusterPolicy(enforcing, pods, needsTeam), celPolicy("ValidatingPolicy", validation("nope"))...),
			want: one("refused 1: failed to compile policy p ([<nil>: Internal error: validating policy compiler 1.0 error: failed to compile policy, " +
				`spec.validations[0].expression: Invalid value: "nope": ` + undeclared + "])")},
	})
}

package gatekeeper

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

const (
	noLimits    = "[c] container <proxy> has no limits"
	noUser      = "undecided [c] depends on who sends the request, which is not known"
	noNamespace = `undecided [c] depends on the labels of namespace "shop", which is not among the rules`
)

func TestValidate(t *testing.T) {
	limits, always := regoTemplate(limitsRego), constraintWith("")
	gold := constraintWith("match: {namespaceSelector: {matchLabels: {tier: gold}}}")
	const unlessRoot = `[{name: m, expression: "request.userInfo.username != 'root'"}], `
	webhook := func(fields string) string {
		return "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: g}, webhooks: [{" + fields + "name: validation.gatekeeper.sh}]}"
	}
	covering := func(resource string) string {
		return webhook(`rules: [{operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: [` + resource + "]}], ")
	}
	partial := `assumes constraint "c" reads other objects of the cluster, and saw only those given`
	cases := map[string]struct {
		rules []string
		want  []string
	}{
		"deny":                  {[]string{limits, always}, []string{"error " + noLimits}},
		"warn":                  {[]string{limits, constraintWith("enforcementAction: warn")}, []string{"warning " + noLimits}},
		"dryrun":                {[]string{limits, constraintWith("enforcementAction: dryrun")}, []string{"warning " + noLimits}},
		"scoped to the webhook": {[]string{limits, scopedTo("deny", "validation.gatekeeper.sh")}, []string{"error " + noLimits}},
		"scoped to audit":       {[]string{limits, scopedTo("deny", "audit.gatekeeper.sh")}, []string{"warning " + noLimits}},
		"scoped to gator":       {[]string{limits, scopedTo("deny", "gator.gatekeeper.sh")}, nil},
		"CEL scoped to a generated policy": {
			[]string{celTemplate(`validations: [{expression: "false", message: never}]`), scopedTo("deny", "vap.k8s.io")}, []string{"error [c] never"},
		},
		"CEL scoped to a policy that is not generated": {
			[]string{celTemplate(`generateVAP: false, validations: [{expression: "false"}]`), scopedTo("deny", "vap.k8s.io")}, nil,
		},
		"a generated policy knows no source or scope": {
			[]string{celTemplate(`validations: [{expression: "false", message: never}]`), constraintWith("match: {source: Generated, scope: Cluster}")}, []string{"error [c] never"},
		},
		"the webhook knows the source": {
			[]string{celTemplate(`generateVAP: false, validations: [{expression: "false"}]`), constraintWith("match: {source: Generated}")}, nil,
		},
		"other kind":         {[]string{limits, constraintWith("match: {kinds: [{apiGroups: [apps], kinds: [Deployment]}]}")}, nil},
		"excluded namespace": {[]string{limits, constraintWith("match: {excludedNamespaces: [sh*]}")}, nil},
		"other labels":       {[]string{limits, constraintWith("match: {labelSelector: {matchLabels: {app: db}}}")}, nil},
		"name":               {[]string{limits, constraintWith("match: {name: w*, scope: Namespaced}")}, []string{"error " + noLimits}},
		"updates only":       {[]string{templateOf(fmt.Sprintf("operations: [UPDATE], rego: %q", "package check"+limitsRego)), always}, nil},
		"excluded by Config": {[]string{limits, always, `{apiVersion: config.gatekeeper.sh/v1alpha1, kind: Config, metadata: {name: config},
  spec: {match: [{excludedNamespaces: [shop], processes: ["*"]}]}}`}, nil},
		"namespace opted out": {[]string{limits, always, "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {admission.gatekeeper.sh/ignore: x}}}"}, nil},

		"webhook for pods":                {[]string{limits, always, covering("pods")}, []string{"error " + noLimits}},
		"webhook for other kinds":         {[]string{limits, always, covering("services")}, nil},
		"webhook's condition holds":       {[]string{limits, always, webhook(`matchConditions: [{name: m, expression: "request.name == 'web'"}], `)}, []string{"error " + noLimits}},
		"webhook's condition fails":       {[]string{limits, always, webhook(`matchConditions: [{name: m, expression: "request.name == 'db'"}], `)}, nil},
		"webhook's condition on the user": {[]string{limits, always, webhook("matchConditions: " + unlessRoot)}, []string{noUser}},

		"known namespace":                {[]string{limits, gold, shop}, []string{"error " + noLimits}},
		"unknown namespace":              {[]string{limits, gold}, []string{noNamespace}},
		"unknown namespace, no fault":    {[]string{regoTemplate(`violation[{"msg": "x"}] { input.review.name == "db" }`), gold}, nil},
		"unknown namespace, warn":        {[]string{limits, constraintWith("enforcementAction: warn, match: {namespaceSelector: {matchLabels: {a: b}}}")}, nil},
		"Rego reads unknown namespace":   {[]string{regoTemplate(`violation[{"msg": "x"}] { not input.review.namespaceObject.metadata.labels.tier }`), always}, []string{noNamespace}},
		"Rego reads known namespace":     {[]string{regoTemplate(`violation[{"msg": input.review.namespaceObject.metadata.labels.tier}] { true }`), always, shop}, []string{"error [c] gold"}},
		"inventory lacks the namespace":  {[]string{regoTemplate(`violation[{"msg": "x"}] { data.inventory.cluster.v1.Namespace[input.review.namespace].metadata.labels.tier }`), always}, []string{noNamespace, partial}},
		"CEL reads unknown namespace":    {[]string{celTemplate(`validations: [{expression: "'tier' in namespaceObject.metadata.labels"}]`), always}, []string{noNamespace}},
		"CEL reads the namespace's name": {[]string{celTemplate(`validations: [{expression: "namespaceObject.metadata.name == 'shop'"}]`), always}, nil},

		"missing template": {[]string{always}, []string{`undecided [c] needs ConstraintTemplate "check", which is not among the rules`}},

		"Rego depends on the user": {[]string{regoTemplate(`violation[{"msg": "x"}] { input.review.userInfo.username == "eve" }`), always}, []string{noUser}},
		"Rego takes the user through a function": {[]string{regoTemplate(`admin(u) { u.groups[_] == "admins" }
violation[{"msg": "x"}] { r := input.review; not admin(object.get(r, "userInfo", {})) }`), always}, []string{noUser}},
		"Rego exempts a user from what the pod keeps to": {[]string{regoTemplate(`violation[{"msg": "x"}] {
  not input.review.userInfo.username == "root"; input.review.object.spec.hostPID }`), always}, nil},
		"Rego refuses whoever the user is": {[]string{regoTemplate(limitsRego + `
violation[{"msg": "x"}] { input.review.userInfo.username == "eve" }`), always}, []string{"error " + noLimits, noUser}},
		"CEL depends on the user":                       {[]string{celTemplate(`validations: [{expression: "request.userInfo.username != 'eve'"}]`), always}, []string{noUser}},
		"CEL depends on the user, ignored":              {[]string{celTemplate(`failurePolicy: Ignore, validations: [{expression: "request.userInfo.username != 'eve'"}]`), always}, []string{noUser}},
		"CEL holds whoever the user is":                 {[]string{celTemplate(`validations: [{expression: "request.userInfo.username == 'root' || !has(object.spec.hostPID)"}]`), always}, nil},
		"CEL exempts a user from what the pod keeps to": {[]string{celTemplate("matchCondition: " + unlessRoot + `validations: [{expression: "!has(object.spec.hostPID)"}]`), always}, nil},
		"CEL exempts a user from what the pod breaks":   {[]string{celTemplate("matchCondition: " + unlessRoot + `validations: [{expression: "false"}]`), always}, []string{noUser}},
		"CEL error, ignored":                            {[]string{celTemplate(`failurePolicy: Ignore, validations: [{expression: "object.spec.absent == 1"}]`), always}, nil},

		"referential": {
			[]string{regoTemplate(`violation[{"msg": data.inventory.namespace.shop.v1.ConfigMap.m.data.k}] { true }`), always,
				"{apiVersion: v1, kind: ConfigMap, metadata: {name: m, namespace: shop}, data: {k: seen}}"},
			[]string{"error [c] seen", partial},
		},
		"the inventory holds the server's defaults": {
			[]string{regoTemplate(`violation[{"msg": data.inventory.namespace.shop.v1.Service.s.spec.type}] { true }`), always,
				"{apiVersion: v1, kind: Service, metadata: {name: s, namespace: shop}, spec: {ports: [{port: 80}]}}"},
			[]string{"error [c] ClusterIP", partial},
		},
		"the inventory lacks an excluded Namespace": {
			[]string{regoTemplate(`violation[{"msg": "x"}] { data.inventory.cluster.v1.Namespace.shop }`), always, shop,
				"{apiVersion: config.gatekeeper.sh/v1alpha1, kind: Config, metadata: {name: config}, spec: {match: [{excludedNamespaces: [shop], processes: [sync]}]}}"},
			[]string{partial},
		},
		"a Secret's values stay hidden": {
			[]string{regoTemplate(`violation[{"msg": json.marshal(data.inventory.namespace.shop.v1.Secret.s)}] { true }`), always,
				"{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}, stringData: {k: hunter2}}"},
			[]string{`error [c] {"apiVersion":"v1","data":{"k":""},"kind":"Secret","metadata":{"name":"s","namespace":"shop"},"type":"Opaque"}`, partial},
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			engine, req := setUp(t, time.Minute, pod, c.rules...)
			if diff := cmp.Diff(c.want, validate(t, engine, req)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFindingNamesRuleAndContainer(t *testing.T) {
	engine, req := setUp(t, time.Minute, pod, constraintWith(""), regoTemplate(limitsRego))
	want := []result.Finding{{
		Stage: result.StageGatekeeper, Severity: result.Error, Rule: "c", Message: noLimits,
		Containers: []string{"proxy"}, Origin: result.Origin{File: "rules.yaml", Line: 1},
		Violations: []result.Violation{{Reason: result.Denied, Container: "proxy", Detail: "container <proxy> has no limits"}},
	}}
	if diff := cmp.Diff(want, engine.Validators[0].Validate(t.Context(), req).Findings); diff != "" {
		t.Error(diff)
	}
}

func TestKnownUser(t *testing.T) {
	engine, req := setUp(t, time.Minute, pod, regoTemplate(`violation[{"msg": input.review.userInfo.username}] { true }`), constraintWith(""))
	req.User = request.ServiceAccount("ci", "builder")
	if diff := cmp.Diff([]string{"error [c] system:serviceaccount:ci:builder"}, validate(t, engine, req)); diff != "" {
		t.Error(diff)
	}
}

func TestExpansion(t *testing.T) {
	const expand = `{apiVersion: expansion.gatekeeper.sh/v1alpha1, kind: ExpansionTemplate, metadata: {name: pods}, spec: {
  applyTo: [{groups: [apps], kinds: [Deployment], versions: [v1]}], templateSource: spec.template, generatedGVK: {kind: Pod, version: v1}}}`
	const implied = "error [c] [Implied by pods] container <proxy> has no limits"
	limit := func(match string) string {
		return mutatorOf("Assign", "match: {source: Generated, "+match+`}, location: "spec.containers[name: *].resources.limits.cpu", parameters: {assign: {value: "1"}}`)
	}
	for mutator, want := range map[string][]string{
		"":        {implied},
		limit(""): nil,
		limit("namespaceSelector: {matchLabels: {tier: gold}}"):                               {strings.Replace(noNamespace, "[c]", "[m]", 1), implied},
		limit("namespaceSelector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}"): {strings.Replace(noNamespace, "[c]", "[m]", 1)},
	} {
		engine, req := setUp(t, time.Minute,
			"{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {template: {spec: {containers: [{name: proxy}]}}}}",
			regoTemplate(limitsRego), constraintWith("match: {source: Generated}"), expand, mutator)
		if diff := cmp.Diff(want, validate(t, engine, req)); diff != "" {
			t.Errorf("%s:\n%s", mutator, diff)
		}
	}
}

func TestPoliciesStayOffline(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the server received %s", r.URL) }))
	defer server.Close()
	send := fmt.Sprintf(`{"method": "get", "url": %q}`, server.URL)
	for _, c := range []struct{ function, body string }{
		{"http.send", "http.send(" + send + ").status_code != 200"},
		{"http.send", "not http.send(" + send + ")"},
		{"http.send", "http.send(" + send + `).body == input.review.userInfo.username`},
		{"http.send", "object.keys(" + send + ") with object.keys as http.send"},
		{"net.lookup_ip_addr", `net.lookup_ip_addr("localhost")`},
		{"external_data", `external_data({"provider": "p", "keys": ["k"]})`},
		{"json.match_schema", fmt.Sprintf(`json.match_schema({}, {"$ref": %q})`, server.URL)},
		{"json.verify_schema", fmt.Sprintf(`json.verify_schema({"$ref": %q})`, server.URL)},
	} {
		t.Run(c.function, func(t *testing.T) {
			engine, req := setUp(t, time.Minute, pod, regoTemplate(`violation[{"msg": "x"}] { `+c.body+" }"), constraintWith(""))
			want := []string{"undecided [c] calls " + c.function + ", and policies may not reach the network or the disk"}
			if diff := cmp.Diff(want, validate(t, engine, req)); diff != "" {
				t.Errorf("%s:\n%s", c.body, diff)
			}
		})
	}
}

func TestSlowConstraintIsStopped(t *testing.T) {
	slow := regoTemplate(`violation[{"msg": "x"}] { n := numbers.range(1, 1000); n[_] + n[_] + n[_] + n[_] < 0 }`)
	engine, req := setUp(t, 50*time.Millisecond, pod, slow, constraintWith(""))
	if diff := cmp.Diff([]string{"undecided [c] ran for more than 50ms and was stopped"}, validate(t, engine, req)); diff != "" {
		t.Error(diff)
	}
}

func TestNoPoliciesStartNothing(t *testing.T) {
	engine, err := New(t.Context(), rules.New(read(t, shop)...))
	if err != nil || engine.Validators != nil || engine.Mutators != nil {
		t.Errorf("got %+v, %v", engine, err)
	}
}

func TestRefusedRules(t *testing.T) {
	limits := regoTemplate(limitsRego)
	for want, documents := range map[string][]string{
		"rules.yaml:10: ConstraintTemplate check: unable to compile modules: 1 error occurred: template:2: rego_type_error: undefined function nope": {
			regoTemplate(`violation[{"msg": "x"}] { nope(1) }`),
		},
		"rules.yaml:10: ConstraintTemplate check: invalid rego: missing required rules: [violation]": {
			regoTemplate(`allow { true }`),
		},
		"rules.yaml:10: ConstraintTemplate check: invalid data references: check refs failed on module {template}: errors (1):\ndisallowed ref data.secrets.x\n": {
			regoTemplate(`violation[{"msg": "x"}] { data.secrets.x }`),
		},
		"rules.yaml:10: ConstraintTemplate check: compilation failed: ERROR: <input>:1:1: undeclared reference to 'nope' (in container '')\n | nope\n | ^": {
			celTemplate(`validations: [{expression: "nope"}]`),
		},
		`rules.yaml:12: Check c: schema validation failed: [].spec.parameters.most: Invalid value: "string": spec.parameters.most in body must be of type integer: "string"`: {
			limits, constraintWith("parameters: {most: many}"),
		},
		`rules.yaml:12: Check c: unrecognized enforcementAction: "Deny" is not within the supported list [deny dryrun warn scoped]`: {
			limits, constraintWith("enforcementAction: Deny"),
		},
		"rules.yaml:1: AssignMetadata m: invalid location for assignmetadata m: spec.x": {
			"{apiVersion: mutations.gatekeeper.sh/v1, kind: AssignMetadata, metadata: {name: m}, spec: {location: spec.x}}",
		},
	} {
		_, err := New(t.Context(), rules.New(read(t, documents...)...))
		if got := fmt.Sprint(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

package policy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/rules"
)

const (
	pod    = "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}, spec: {containers: [{name: app, image: app}]}}"
	widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: shop}, spec: {parts: [{name: a}]}}"
	crd    = `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {
  group: example.com, names: {kind: Widget, plural: widgets}, scope: Namespaced, versions: [{name: v1, served: true, schema: {openAPIV3Schema: {
    type: object, properties: {spec: {type: object, properties: {parts: {type: array, x-kubernetes-list-type: map,
      x-kubernetes-list-map-keys: [name], items: {type: object, properties: {name: {type: string}}}}}}}}}}]}}`
	inProduction = "matchResources: {namespaceSelector: {matchLabels: {env: prod}}}"
	noLabels     = ` with binding 'b' depends on the labels of namespace "shop", which is not among the rules`
)

func bound(kind, spec, binding string) string {
	return fmt.Sprintf(`apiVersion: admissionregistration.k8s.io/v1beta1
kind: %[1]s
metadata: {name: p}
spec: {
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: ["*"], apiVersions: [v1], resources: [pods, widgets]}]},
  %[2]s}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: %[1]sBinding, metadata: {name: b}, spec: {policyName: p, %[3]s}}
`, kind, spec, binding)
}

func read(t *testing.T, text string) []*manifest.Object {
	t.Helper()
	objects, err := manifest.Read("rules.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func setUp(t *testing.T, policies, object string) (admit.Engine, *admit.Request) {
	t.Helper()
	engine, err := New(t.Context(), rules.New(read(t, policies)...))
	if err != nil {
		t.Fatal(err)
	}
	o := read(t, object)[0]
	resource := o.GroupVersionKind().GroupVersion().WithResource(strings.ToLower(o.GetKind()) + "s")
	return engine, &admit.Request{Object: &o.Unstructured, Resource: resource, Namespace: request.UnknownNamespace("shop")}
}

func said(o admit.Outcome) string {
	var lines []string
	for _, f := range o.Findings {
		lines = append(lines, fmt.Sprint(f.Severity, ": ", f.Message))
	}
	return strings.Join(append(lines, o.Assumptions...), "\n")
}

func TestValidate(t *testing.T) {
	const (
		deny      = "validationActions: [Deny], "
		denied    = `error: pods "web" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: `
		undecided = "undecided: ValidatingAdmissionPolicy 'p'"
		noUser    = undecided + " with binding 'b' depends on who sends the request, which is not known"
		params    = "paramKind: {apiVersion: v1, kind: ConfigMap}, "
	)
	must := func(expression string) string {
		return fmt.Sprintf("validations: [{expression: %q, message: bad}]", expression)
	}
	admin := `matchConditions: [{name: c, expression: "request.userInfo.username != 'admin'"}], `
	for name, c := range map[string]struct{ spec, binding, want string }{
		"passes":           {must("object.metadata.name == 'web'"), deny, ""},
		"fails":            {must("false"), deny, denied + "bad"},
		"audits":           {must("false"), "validationActions: [Audit]", "warning: Validation failed for ValidatingAdmissionPolicy 'p' with binding 'b': bad"},
		"error":            {must("object.x == 1"), deny, denied + "expression 'object.x == 1' resulted in error: no such key: x"},
		"ignored error":    {"failurePolicy: Ignore, " + must("object.x == 1"), deny, ""},
		"no params":        {params + must("true"), deny + "paramRef: {name: x}", denied + "failed to configure binding: no params found for policy binding with `Deny` parameterNotFoundAction"},
		"optional params":  {params + must("false"), deny + "paramRef: {name: x, parameterNotFoundAction: Allow}", `no ConfigMap "x" in namespace "shop" is among the rules, so ValidatingAdmissionPolicy "p" is assumed not to apply`},
		"maybe selected":   {must("false"), deny + inProduction, undecided + noLabels},
		"passes anyhow":    {must("true"), deny + inProduction, ""},
		"maybe warned":     {must("false"), "validationActions: [Warn], " + inProduction, ""},
		"label":            {must("has(namespaceObject.metadata.labels.env)"), deny, undecided + noLabels},
		"optional label":   {must("namespaceObject.metadata.?labels[?'env'].orValue('') == ''"), deny, undecided + noLabels},
		"namespace's name": {must("namespaceObject.metadata.name == 'shop'"), deny, ""},
		"user":             {"failurePolicy: Ignore, " + must("request.userInfo.groups.exists(g, g == 'a')"), deny, noUser},
		"user in variable": {`variables: [{name: u, expression: request.userInfo}], ` + must("variables.u.username == 'a'"), deny, noUser},
		"user is moot":     {must("request.userInfo.username == 'a' || true"), deny, ""},
		"user may match":   {admin + must("false"), deny, noUser},
		"match is moot":    {admin + must("true"), deny, ""},
		"authorizer":       {must("authorizer.group('').resource('pods').check('get').allowed()"), deny, undecided + " with binding 'b' asks the cluster's authorizer, which cannot be done offline"},
	} {
		t.Run(name, func(t *testing.T) {
			engine, req := setUp(t, bound(validatingKind, c.spec, c.binding), pod)
			if diff := cmp.Diff(c.want, said(engine.Validators[0].Validate(t.Context(), req))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestParametersAreAsStored(t *testing.T) {
	for kind, c := range map[string]struct{ objects, expression string }{
		"{apiVersion: v1, kind: Secret}": {"---\n{apiVersion: v1, kind: Secret, metadata: {name: w, namespace: shop}, stringData: {k: a}}", "params.data.k == 'YQ=='"},
		"{apiVersion: example.com/v1, kind: Widget}": {
			strings.Replace(crd, "properties: {parts:", "properties: {most: {type: integer, default: 3}, parts:", 1) + "\n---\n" + widget, "params.spec.most == 3",
		},
	} {
		spec := fmt.Sprintf("paramKind: %s, validations: [{expression: %q}]", kind, c.expression)
		engine, req := setUp(t, bound(validatingKind, spec, "validationActions: [Deny], paramRef: {name: w}")+c.objects, pod)
		if got := said(engine.Validators[0].Validate(t.Context(), req)); got != "" {
			t.Errorf("%s: %s", kind, got)
		}
	}
}

func TestOnlyParametersAreRead(t *testing.T) {
	const objects = `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: shop, labels: {a: b}}, data: {k: v}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: broken, namespace: shop}, data: {k: 1}}`
	for _, ref := range []string{"name: x", "selector: {matchLabels: {a: b}}"} {
		engine, req := setUp(t, bound(validatingKind, `paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: "params.data.k == 'v'"}]`,
			"validationActions: [Deny], paramRef: {"+ref+"}")+objects, pod)
		if got := said(engine.Validators[0].Validate(t.Context(), req)); got != "" {
			t.Errorf("%s: %s", ref, got)
		}
	}
}

func TestMutate(t *testing.T) {
	merge := func(spec string) string {
		return `reinvocationPolicy: Never, mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{` + spec + `}}"}}]`
	}
	for name, c := range map[string]struct{ rules, object, path, value, want string }{
		"merges and defaults": {bound(mutatingKind, merge("containers: [Object.spec.containers{name: 'proxy', image: 'proxy:1'}]"), ""), pod,
			"spec.containers[proxy].imagePullPolicy", string(corev1.PullIfNotPresent), ""},
		"merges by the CRD": {bound(mutatingKind, merge("parts: [Object.spec.parts{name: 'b'}]"), "") + crd, widget,
			"spec.parts", "[map[name:a] map[name:b]]", ""},
		"variable": {bound(mutatingKind, `variables: [{name: v, expression: "object.metadata.name + '-0'"}], `+merge("hostname: variables.v"), ""), pod,
			"spec.hostname", "web-0", ""},
		"unknown variable": {bound(mutatingKind, "variables: [{name: v, expression: namespaceObject.metadata.labels.env}], "+merge("hostname: variables.v"), ""), pod,
			"spec", "<nil>", "undecided: MutatingAdmissionPolicy 'p'" + noLabels},
		"maybe selected": {bound(mutatingKind, merge("hostname: 'h'"), inProduction), pod,
			"spec", "<nil>", "undecided: MutatingAdmissionPolicy 'p'" + noLabels},
		"unknown value": {bound(mutatingKind, merge("hostname: namespaceObject.metadata.labels.env"), ""), pod,
			"spec", "<nil>", "undecided: MutatingAdmissionPolicy 'p'" + noLabels},
	} {
		t.Run(name, func(t *testing.T) {
			engine, req := setUp(t, c.rules, c.object)
			before := req.Object.DeepCopy()
			mutation := engine.Mutators[0].Mutate(t.Context(), req)
			path, _ := fieldpath.Parse(c.path)
			value, _ := path.Get(mutation.Object)
			if diff := cmp.Diff([]any{c.value, c.want, before}, []any{fmt.Sprint(value), said(mutation.Outcome), req.Object}); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPolicyThatDoesNotCompile(t *testing.T) {
	_, err := New(t.Context(), rules.New(read(t, bound(validatingKind, "validations: [{expression: objet.x}]", "validationActions: [Deny]"))...))
	const want = "rules.yaml:6: ValidatingAdmissionPolicy p: spec.validations[0].expression: compilation failed: ERROR: <input>:1:1: undeclared reference to 'objet'"
	if err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

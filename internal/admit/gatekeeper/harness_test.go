package gatekeeper

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/rules"
)

const pod = `
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop, labels: {app: web}}
spec:
  containers:
  - {name: app, image: "registry.test/app:1", resources: {limits: {cpu: "1"}}}
  - {name: proxy, image: "proxy:2"}
`

const shop = "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tier: gold}}}"

const limitsRego = `
violation[{"msg": msg}] {
  c := input.review.object.spec.containers[_]
  not c.resources.limits
  msg := sprintf("container <%v> has no limits", [c.name])
}`

// templateOf is a template of kind Check whose target has the given fields.
func templateOf(target string) string {
	return `apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: check}
spec:
  crd:
    spec:
      names: {kind: Check}
      validation: {openAPIV3Schema: {type: object, properties: {most: {type: integer, default: 1}}}}
  targets:
  - {target: admission.k8s.gatekeeper.sh, ` + target + "}"
}

func regoTemplate(code string) string {
	return templateOf(fmt.Sprintf("rego: %q", "package check\n"+code))
}

func celTemplate(source string) string {
	return templateOf("code: [{engine: K8sNativeValidation, source: {" + source + "}}]")
}

func constraintWith(spec string) string {
	return "{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Check, metadata: {name: c}, spec: {" + spec + "}}"
}

func read(t *testing.T, documents ...string) []*manifest.Object {
	t.Helper()
	objects, err := manifest.Read("rules.yaml", []byte(strings.Join(documents, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// setUp returns the engine for the documents, and a request of an unknown user.
func setUp(t *testing.T, limit time.Duration, object string, documents ...string) (admit.Engine, *admit.Request) {
	t.Helper()
	set := rules.New(read(t, documents...)...)
	engine, err := newEngine(t.Context(), set, limit)
	if err != nil {
		t.Fatal(err)
	}
	o := read(t, object)[0]
	req := &admit.Request{
		Object: &o.Unstructured, Namespace: request.UnknownNamespace(o.GetNamespace()),
		Resource: schema.GroupVersionResource{Group: o.Group(), Version: "v1", Resource: strings.ToLower(o.GetKind()) + "s"},
	}
	if namespace := set.Get("", "Namespace", "", o.GetNamespace()); namespace != nil {
		req.Namespace.Labels, req.Namespace.Known = namespace.GetLabels(), true
	}
	return engine, req
}

func validate(t *testing.T, engine admit.Engine, req *admit.Request) []string {
	t.Helper()
	var said []string
	for _, v := range engine.Validators {
		said = append(said, lines(v.Validate(t.Context(), req))...)
	}
	return said
}

func lines(out admit.Outcome) []string {
	var said []string
	for _, f := range out.Findings {
		said = append(said, string(f.Severity)+" "+f.Message)
	}
	for _, text := range out.Assumptions {
		said = append(said, "assumes "+text)
	}
	return said
}

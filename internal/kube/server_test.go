package kube_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer, default: 3, maximum: 9}}}}}}
`

func read(t *testing.T, text string) *manifest.Object {
	t.Helper()
	objects, err := manifest.Read("f.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return objects[0]
}

func pod(container string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: ns}, spec: {containers: [{name: c, " + container + "}]}}"
}

func widget(version, spec string) string {
	return "{apiVersion: example.com/" + version + ", kind: Widget, metadata: {name: a, namespace: ns}, spec: " + spec + "}"
}

func said(findings []result.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s: %s", f.Severity, f.Message))
	}
	return strings.Join(lines, "\n")
}

func TestCreate(t *testing.T) {
	const cronJob = `{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a, namespace: ns},
 spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}`
	for name, c := range map[string]struct {
		object, version string
		lenient         bool
		// want are the findings, and stored is the value that the object ends with at path.
		want, path string
		stored     any
	}{
		"defaults": {object: pod("image: i, resources: {limits: {cpu: 0.5}}"), path: "spec.containers[0].resources.requests.cpu", stored: "500m"},
		"null":     {object: pod("image: i, resources: {limits: {cpu: null}}"), path: "spec.containers[0].resources.limits.cpu", stored: "0"},
		"invalid":  {object: pod("tty: true"), want: `error: Pod "a" is invalid: spec.containers[0].image: Required value`},
		"unknown field": {
			object: pod("image: i, colour: blue"),
			want:   `error: Pod in version "v1" cannot be handled as a Pod: strict decoding error: unknown field "spec.containers[0].colour"`,
		},
		"dropped field": {object: pod("image: i, colour: blue"), lenient: true, want: `warning: unknown field "spec.containers[0].colour"`, path: "spec.containers[0].colour"},
		"removed version": {
			object: cronJob, want: `error: no matches for kind "CronJob" in version "batch/v1beta1": use batch/v1`, path: "apiVersion", stored: "batch/v1",
		},
		"deprecated version": {object: cronJob, version: "1.24", want: "warning: batch/v1beta1 CronJob is deprecated: use batch/v1"},
		"custom default":     {object: widget("v1", "{}"), path: "spec.size", stored: int64(3)},
		"custom pruned":      {object: widget("v1", "{colour: blue}"), lenient: true, want: `warning: unknown field "spec.colour"`, path: "spec.colour"},
		"custom invalid": {
			object: widget("v1", "{size: 10}"),
			want:   `error: Widget.example.com "a" is invalid: spec.size: Invalid value: 10: spec.size in body should be less than or equal to 9`,
		},
		"custom version": {object: widget("v2", "{}"), want: `error: no matches for kind "Widget" in version "example.com/v2"`},
	} {
		t.Run(name, func(t *testing.T) {
			if c.version == "" {
				c.version = kube.EmbeddedVersion
			}
			version, err := kube.ParseVersion(c.version)
			if err != nil {
				t.Fatal(err)
			}
			server := kube.NewServer(rules.New(read(t, widgetCRD)), version)
			req, decoding := server.Decode(request.Request{Namespace: request.UnknownNamespace("ns")}, read(t, c.object).Object, !c.lenient)
			req, validation := server.Create(t.Context(), req)
			if got := said(append(decoding, validation...)); got != c.want {
				t.Errorf("got %s\nwant %s", got, c.want)
			}
			if path, err := fieldpath.Parse(c.path); err == nil && c.path != "" {
				if got, _ := path.Get(req.Object.Object); got != c.stored {
					t.Errorf("%s is %#v, want %#v", path, got, c.stored)
				}
			}
		})
	}
}

func TestServerSideApply(t *testing.T) {
	const refusal = `error: failed to create typed patch object (ns/a; /v1, Kind=Pod): .spec.containers[name="c"].`
	for container, want := range map[string]string{
		"env: [{name: A}, {name: B}], args: [-v, -v]":                        "",
		"volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /b}]": "",
		"ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]":   "",
		"ports: [{containerPort: 53}, {containerPort: 53, name: dns}]":       refusal + `ports: duplicate entries for key [containerPort=53,protocol="TCP"]`,
		"env: [{name: A, value: 12345}, {name: A, value: sesame}]":           refusal + `env: duplicate entries for key [name="A"]`,
	} {
		findings := kube.CheckServerSideApply(read(t, pod(container)))
		if got := said(findings); got != want {
			t.Errorf("%s:\n got %s\nwant %s", container, got, want)
		}
		if field, _, _ := strings.Cut(container, ":"); len(findings) > 0 {
			if v := findings[0].Violations[0]; v.Container != "c" || v.Field != field {
				t.Errorf("%s: the violation is %+v", container, v)
			}
		}
	}
}

func TestWithoutNulls(t *testing.T) {
	const text = "args: [null], env: null, resources: {limits: {cpu: null}}"
	given := read(t, pod(text))
	if diff := cmp.Diff(read(t, pod("args: [null], resources: {limits: {}}")).Object, kube.WithoutNulls(given).Object); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(read(t, pod(text)).Object, given.Object); diff != "" {
		t.Errorf("the given object changed:\n%s", diff)
	}
}

func TestValidateRule(t *testing.T) {
	const quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q, namespace: ns}\nspec:\n  hard:\n    pods: 1\n"
	for rule, want := range map[string]string{
		quota: "<nil>",
		"{apiVersion: v1, kind: Node, metadata: {name: Large_Node}}":                  "<nil>",
		"{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}}": "<nil>",
		quota + "    limit.cpu: 1": `f.yaml:7: ResourceQuota ns/q: spec.hard[limit.cpu]: Invalid value: "limit.cpu": must be a standard resource for quota`,
	} {
		if got := fmt.Sprint(kube.ValidateRule(read(t, rule))); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

package flux_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/flux"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// render renders the first of some objects, in a cluster that holds the others.
func render(t *testing.T, documents ...string) *source.App {
	t.Helper()
	objects, err := manifest.Read("in.yaml", []byte(strings.Join(documents, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	client := fetch.New(fetch.Options{Offline: true, CacheDir: t.TempDir()})
	env, given := &source.Env{Client: client, Charts: helm.NewStore(client, nil)}, source.NewGiven(objects[1:])
	declared := (&source.App{Namespace: "default"}).Declare(objects[0], tree.Tree{Files: workspace.New(nil), Root: t.TempDir()})
	return flux.Source{Env: env}.Render(t.Context(), source.Target{Declared: declared}, source.NewPool(env, func(string) *source.Given { return given }))[0]
}

func TestHowEachControllerMakesARelease(t *testing.T) {
	type route struct {
		Apply       source.Apply
		LeavesHooks bool
	}
	helm3, hooksLeft, newest := route{source.ApplyByCreate, true}, route{source.ApplyServerSide, true}, route{source.ApplyServerSide, false}
	for _, c := range []struct {
		tag, args, spec string
		want            route
	}{
		{tag: "v0.37.4", want: helm3},
		{tag: "v1.4.5@sha256:abc", spec: "postRenderStrategy: combined, install: {serverSideApply: true}", want: helm3},
		{tag: "v1.5.5", want: hooksLeft},
		{tag: "v1.6.0", want: newest},
		{tag: "latest", want: newest},
		{tag: "v1.6.0", spec: "postRenderStrategy: nohooks", want: hooksLeft},
		{tag: "v1.6.0", spec: "install: {serverSideApply: false}", want: route{source.ApplyByCreate, false}},
		{tag: "v1.6.0", args: "--feature-gates=UseHelm3Defaults=true", want: helm3},
		{tag: "v1.6.0", args: "--feature-gates=UseHelm3Defaults=true", spec: "postRenderStrategy: separate, install: {serverSideApply: true}", want: newest},
	} {
		app := render(t,
			fmt.Sprintf("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web}\nspec: {%s}", c.spec),
			fmt.Sprintf("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: helm-controller}\n"+
				"spec: {template: {spec: {containers: [{image: 'example.com:5000/helm-controller:%s', args: [%s]}]}}}", c.tag, c.args))
		if diff := cmp.Diff(c.want, route{app.Apply, app.LeavesHooks}); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", c, diff)
		}
	}
}

func TestResourceSet(t *testing.T) {
	app := render(t, `apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata: {name: tenants}
spec:
  commonMetadata: {labels: {owner: platform}}
  inputs: [{team: a, state: enabled}, {team: b, state: disabled}, {team: c, state: enabled}]
  steps:
  - name: first
    resources:
    - {apiVersion: v1, kind: Namespace, metadata: {name: shared}}
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: values
        namespace: << inputs.team >>
        annotations:
          fluxcd.controlplane.io/copyFrom: default/original
          fluxcd.controlplane.io/reconcile: << inputs.state >>`,
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: original, namespace: default}\ndata: {size: large}")
	var got []string
	for _, o := range app.Objects {
		got = append(got, fmt.Sprint(o.Ref(), " ", o.GetLabels()["owner"], " ", source.String(o, "data", "size")))
	}
	want := []string{"Namespace shared platform ", "ConfigMap a/values platform large", "ConfigMap c/values platform large"}
	if diff := cmp.Diff(want, got); diff != "" || app.Incomplete() {
		t.Errorf("objects (-want +got):\n%s\nerror: %v, findings: %v", diff, app.Err, app.Findings)
	}
}

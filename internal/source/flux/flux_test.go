package flux_test

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

// A release's values come from valuesFrom in order, then from values, and its
// Kustomization substitutes variables before any of that.
func TestValuesReachTheChartInFluxsOrder(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		".git/HEAD":               "ref: refs/heads/main",
		"chart/Chart.yaml":        "{apiVersion: v2, name: web, version: 1.0.0}",
		"chart/values.yaml":       "{a: chart, b: chart, c: chart, d: chart}",
		"chart/templates/cm.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: rendered}, data: {{ toJson .Values }} }",
		"cluster/apps.yaml": `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps, namespace: flux-system}, spec: {
interval: 1m, prune: true, path: ./apps, sourceRef: {kind: GitRepository, name: flux-system}, postBuild: {substitute: {WHO: substituted}}}}`,
		"apps/release.yaml": `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: first, namespace: shop}, data: {values.yaml: "{b: first, c: first, d: first}"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: second, namespace: shop}, data: {values.yaml: "{c: second, d: second}"}}
---
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web, namespace: shop}, spec: {interval: 1m,
chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}},
valuesFrom: [{kind: ConfigMap, name: first}, {kind: ConfigMap, name: second}], values: {d: "${WHO}"}}}`,
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	options := discover.Options{Inputs: []string{"cluster"}, Namespace: "default", KubeVersion: "1.34.0"}
	options.Fetch.Offline = true
	apps, err := discover.NewLoader(options).Apps(t.Context(), workspace.New(nil))
	if err != nil {
		t.Fatal(err)
	}
	var got any
	for _, app := range apps {
		if app.Err != nil {
			t.Error(app.Err)
		}
		for _, o := range app.Objects {
			if o.GetName() == "rendered" {
				got = o.Object["data"]
			}
		}
	}
	if diff := cmp.Diff(map[string]any{"a": "chart", "b": "first", "c": "second", "d": "substituted"}, got); diff != "" {
		t.Error(diff)
	}
}

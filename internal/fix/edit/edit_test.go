package edit_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
)

func decoded(t *testing.T, text string) (pod map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &pod); err != nil {
		t.Fatal(err)
	}
	return pod
}

func TestApply(t *testing.T) {
	const before = `spec: {initContainers: [{name: init}], containers: [{name: app, resources: {limits: {cpu: "1", memory: 1Gi}}}]}`
	pod := decoded(t, before)
	got := edit.Apply(pod, []edit.Edit{
		{Container: "init", Path: fieldpath.Keys("image"), Value: "busybox"},
		{Container: "app", Path: fieldpath.Keys("resources", "limits", "cpu"), Remove: true},
		{Container: "injected", Path: fieldpath.Keys("image"), Value: "proxy"},
		{Path: fieldpath.Keys("metadata", "labels", "team"), Value: "shop"},
	})
	want := `{metadata: {labels: {team: shop}}, spec: {initContainers: [{name: init, image: busybox}], containers: [{name: app, resources: {limits: {memory: 1Gi}}}]}}`
	if diff := cmp.Diff(decoded(t, want), got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(decoded(t, before), pod); diff != "" {
		t.Errorf("the original changed: %s", diff)
	}
}

func TestNameAndField(t *testing.T) {
	for _, c := range []struct{ container, path, name, field string }{
		{"app", "resources.limits.cpu", "limits.cpu", "resources"},
		{"app", "image", "image", "image"},
		{"", "spec.securityContext.runAsNonRoot", "securityContext.runAsNonRoot", "spec.securityContext"},
		{"", `metadata.labels["a.dev/team"]`, `metadata.labels["a.dev/team"]`, "metadata.labels"},
	} {
		path, err := fieldpath.Parse(c.path)
		if e := (edit.Edit{Container: c.container, Path: path}); err != nil || e.Name() != c.name || e.Field().String() != c.field {
			t.Errorf("%s is named %s and lies in %s (%v)", c.path, e.Name(), e.Field(), err)
		}
	}
}

package profile_test

import (
	"testing"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/profile/profiletest"
)

func object(t *testing.T, text string) *manifest.Object {
	t.Helper()
	objects, err := manifest.Read("p.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return objects[0]
}

const head = "apiVersion: podtailor.dev/v1alpha1\nkind: PodProfile\nmetadata: {name: p, namespace: shop}\n"

func TestInvalidProfileNamesFileLineAndField(t *testing.T) {
	cases := map[string]string{
		head: "p.yaml:1: PodProfile shop/p: spec is missing",
		head + "spec:\n  containers:\n  - name: app\n    overide: {}\n":                       "p.yaml:7: PodProfile shop/p: spec.containers[0].overide is not a known field",
		head + "spec:\n  tolerations:\n  -\n":                                                 "p.yaml:6: PodProfile shop/p: spec.tolerations[0] is null",
		"apiVersion: podtailor.dev/v1\nkind: PodProfile\nmetadata: {name: p}\nspec: {}":       "p.yaml:1: PodProfile p: apiVersion must be podtailor.dev/v1alpha1",
		"apiVersion: podtailor.dev/v1alpha1\nkind: PodProfile\nmetadata: {name: P}\nspec: {}": `p.yaml:3: PodProfile P: metadata.name is invalid: "P" is not a valid name`,
	}
	for _, c := range profiletest.InvalidSpecs() {
		cases[head+"spec: "+c.Spec] = "p.yaml:4: PodProfile shop/p: spec." + c.Offline
	}
	for text, want := range cases {
		if _, err := profile.Read(object(t, text)); err == nil || err.Error() != want {
			t.Errorf("%s\n got: %v\nwant: %s", text, err, want)
		}
	}
}

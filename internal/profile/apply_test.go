package profile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/profile/profiletest"
	"podtailor.dev/podtailor/internal/result"
)

func decode(t *testing.T, text string) map[string]any {
	t.Helper()
	var out map[string]any
	if err := utilyaml.Unmarshal([]byte(text), &out); err != nil {
		t.Fatal(err)
	}
	return out
}

// read takes each profile as "KIND NAME SPEC".
func read(t *testing.T, profiles ...string) []*profile.Profile {
	t.Helper()
	var out []*profile.Profile
	for _, text := range profiles {
		parts := strings.SplitN(text, " ", 3)
		p, err := profile.Read(object(t, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: shop}, spec: %s}",
			v1alpha1.APIVersion, parts[0], parts[1], parts[2])))
		if err != nil {
			t.Fatal(err)
		}
		out = append(out, p)
	}
	return out
}

// apply also requires that the pod is untouched and a second call idle.
func apply(t *testing.T, pod map[string]any, profiles []*profile.Profile, opts profile.Options) (after map[string]any, warnings string) {
	t.Helper()
	before := runtime.DeepCopyJSON(pod)
	got := profile.Apply(pod, profiles, opts)
	if diff := cmp.Diff(before, pod); diff != "" {
		t.Errorf("Apply changed its argument:\n%s", diff)
	}
	if again := profile.Apply(got.Pod, profiles, opts); len(again.Changes) > 0 {
		t.Errorf("a second call changed %v", again.Changes)
	}
	var messages []string
	for _, w := range got.Warnings {
		messages = append(messages, w.Message)
	}
	return got.Pod, strings.Join(messages, "\n")
}

func TestChangesAreRecordedAcrossCalls(t *testing.T) {
	profiles := read(t, `PodProfile p {containers: [{name: "*", remove: [limits.cpu], default: {requests: {cpu: 50m}}}], tolerations: [{key: a}]}`)
	pod := decode(t, "spec: {future: 1, containers: [{name: app, invented: {a: b}, resources: {claims: [{name: c}], limits: {cpu: 1}}}]}")
	pod, _ = apply(t, pod, profiles, profile.Options{})
	pod = fieldpath.Keys("spec", "initContainers").Set(pod, []any{map[string]any{"name": "injected"}})
	pod, _ = apply(t, pod, profiles, profile.Options{})

	want := decode(t, `
metadata:
  annotations:
    podtailor.dev/changes: '{"version":1,"changes":[`+
		`{"by":"PodProfile shop/p","field":"containers[app].resources.requests.cpu","to":"1"},`+
		`{"by":"PodProfile shop/p","field":"containers[app].resources.limits.cpu","from":"1"},`+
		`{"by":"PodProfile shop/p","field":"tolerations"},`+
		`{"by":"PodProfile shop/p","field":"initContainers[injected].resources.requests.cpu","to":"50m"}]}'
spec:
  future: 1
  containers: [{name: app, invented: {a: b}, resources: {claims: [{name: c}], requests: {cpu: "1"}}}]
  initContainers: [{name: injected, resources: {requests: {cpu: 50m}}}]
  tolerations: [{key: a}]`)
	if diff := cmp.Diff(want, pod); diff != "" {
		t.Error(diff)
	}
}

func TestRecordNeverOverfillsAnnotations(t *testing.T) {
	pod := fieldpath.Keys("metadata", "annotations", "big").Set(decode(t, "spec: {}"), strings.Repeat("x", 256<<10-10))
	after, warnings := apply(t, pod, read(t, "PodProfile p {nodeSelector: {a: b}}"), profile.Options{})
	if want := "the changes are not recorded in podtailor.dev/changes: the pod's annotations would be too large"; warnings != want {
		t.Errorf("warned %q", warnings)
	}
	if got := fmt.Sprint(fieldpath.Changed(pod, after)); got != "[spec.nodeSelector.a]" {
		t.Errorf("changed %s", got)
	}
}

func TestMisshapenPodsAreLeftAlone(t *testing.T) {
	profiles := read(t, `PodProfile p {containers: [{name: "*", remove: [limits.cpu]}]}`)
	for _, text := range []string{"{}", "spec: 1", "spec: {containers: text}", "spec: {containers: [null, 1, {resources: []}]}", "{metadata: [], spec: {}}"} {
		if got := profile.Apply(decode(t, text), profiles, profile.Options{}); len(got.Changes) > 0 {
			t.Errorf("%s: changed %v", text, got.Changes)
		}
	}
}

func TestGeneratedPodsSettleInOneCallWhateverTheOrder(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		g := profiletest.New(rapid.Uint64().Draw(rt, "seed"))
		var profiles, reversed []*profile.Profile
		for i := range 1 + g.IntN(3) {
			p, err := profile.Read(manifest.New(g.Profile("shop", fmt.Sprint("p", i)), result.Origin{}))
			if err != nil {
				rt.Fatal(err)
			}
			profiles, reversed = append(profiles, p), append([]*profile.Profile{p}, reversed...)
		}
		pod, opts := g.Pod("shop", "pod"), profile.Options{Template: g.IntN(2) == 0}
		before := runtime.DeepCopyJSON(pod)
		after := profile.Apply(pod, profiles, opts).Pod
		if again := profile.Apply(after, profiles, opts); len(again.Changes) > 0 {
			rt.Fatalf("a second call changed %v", again.Changes)
		}
		if diff := cmp.Diff(before, pod) + cmp.Diff(after, profile.Apply(pod, reversed, opts).Pod); diff != "" {
			rt.Fatal(diff)
		}
	})
}

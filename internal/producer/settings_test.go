package producer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/settings"
)

func TestDefaultsAndPlaces(t *testing.T) {
	document := strings.Replace(sound, "      - path:", "      - value: {limits: {cpu: 500m}}\n      - path:", 1) +
		"    placement: [{under: spec.pod}, {field: affinity, note: never reached}]\n" +
		"---\n{apiVersion: example.com/v1, kind: Pool, metadata: {name: web}, spec: {resources: {limits: {cpu: 2, memory: 1Gi}}}}"
	known := predict(t, testCase{}, read(t, document)).pod(t, "web").Settings

	compare(t, "limits.cpu=500m", spell(known.Defaults("app")))
	compare(t, "", spell(known.Defaults("other")))
	compare(t, "spec.resources", known.Locations("app", settings.Resources)[0].Path.String())
	compare(t, "&{field spec.pod.affinity case.yaml }", fmt.Sprint(known.Describe("", fieldpath.Keys("spec", "affinity"))))
	if at := known.Locations("", settings.Annotations); len(at) > 0 {
		t.Errorf("annotations have the setting %s, which the document does not give", at[0].Path)
	}
}

// Whatever a document calls the setting of an image, a security context or a label
// must give that field the value that is written to it.
func TestEverySettingTakesEffect(t *testing.T) {
	eachCase(t, func(t *testing.T, c testCase) {
		objects := read(t, c.Objects)
		p := predict(t, c, objects)
		for i, pod := range p.pods {
			if len(pod.Findings) > 0 || slices.ContainsFunc(p.pods[:i], func(other predicted) bool { return other.Name == pod.Name }) {
				continue
			}
			changed := func(value any, key string, to any) (fields map[string]any) {
				if err := manifest.Convert(value, &fields); err != nil {
					t.Fatal(err)
				}
				return fieldpath.Keys(key).Set(fields, to)
			}
			fixes := []fixCase{
				{Field: "securityContext", Value: changed(pod.typed.Spec.SecurityContext, "fsGroup", 4242)},
				{Field: "labels", Value: changed(pod.typed.Labels, "cost-centre", "a1")},
				{Field: "imagePullSecrets", Value: append(pod.typed.Spec.ImagePullSecrets, corev1.LocalObjectReference{Name: "mirror"})},
			}
			for _, container := range pod.containers() {
				fixes = append(fixes,
					fixCase{Container: container.Name, Field: "image", Value: "mirror.example/app:18.1"},
					fixCase{Container: container.Name, Field: "securityContext", Value: changed(container.SecurityContext, "runAsGroup", 4242)})
			}
			for _, fix := range fixes {
				fix.Pod = pod.Name
				t.Run(fix.Container+"."+fix.Field, func(t *testing.T) { t.Log(tryFix(t, c, objects, pod, fix)) })
			}
		}
	})
}

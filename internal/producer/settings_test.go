package producer_test

import (
	"fmt"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/producer/settings"
)

func TestDefaultsAndPlaces(t *testing.T) {
	document := strings.Replace(sound, "      - path:", "      - value: {limits: {cpu: 500m}}\n      - path:", 1) +
		"    placement: [{under: spec.pod}, {field: affinity, note: never reached}]\n" +
		"---\n{apiVersion: example.com/v1, kind: Pool, metadata: {name: web}, spec: {resources: {limits: {cpu: 2, memory: 1Gi}}}}"
	known := predict(t, testCase{}, read(t, document)).pod(t, "web").Settings

	compare(t, "limits.cpu=500m", spell(known.Defaults("app")))
	compare(t, "", spell(known.Defaults("other")))
	compare(t, "spec.resources", known.Locations("app")[0].Path.String())
	compare(t, "&{field spec.pod.affinity case.yaml }", fmt.Sprint(known.DescribeField(settings.Affinity)))
	if place, ok := known.FieldLocation(settings.Annotations); ok {
		t.Errorf("annotations have the place %s, which the document does not give", place.Path)
	}
}

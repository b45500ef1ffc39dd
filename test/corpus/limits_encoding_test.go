//go:build linux

package corpus

import (
	"maps"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// Each file plays a part in the result, which is the same however they are saved.
func TestFilesAsWindowsSavesThem(t *testing.T) {
	clean := files{
		".podtailor.yaml":      "version: 1\nnamespace: shop\n",
		"rules.yaml":           "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q}\nspec: {hard: {limits.cpu: 1}}\n",
		"profile.yaml":         "apiVersion: podtailor.dev/v1alpha1\nkind: PodProfile\nmetadata: {name: p}\nspec: {containers: [{name: app, default: {limits: {cpu: 2}}}]}\n",
		"pod.yaml":             "# café\n---\n" + plainPod + "---\n# end",
		"values.yaml":          "name: chart\n",
		"c/Chart.yaml":         chartFile,
		"k/kustomization.yaml": "namePrefix: k-\nresources:\n- pod.yaml\n",
		"k/pod.yaml":           plainPod,
	}
	run := func(save func(string) string, exit int, want string) string {
		in := maps.Clone(clean)
		for name, text := range in {
			in[name] = save(text)
		}
		in["c/templates/pod.yaml"] = strings.Replace(plainPod, "web", "{{ .Values.name }}", 1)
		return expect(t, capped(t, in, "", "check pod.yaml c k -f values.yaml --rules rules.yaml --rules profile.yaml -o json"), exit, want)
	}
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	want := run(func(text string) string { return text }, 1, "exceeded quota: q")
	run(func(text string) string { return "\ufeff" + crlf(text) }, 1, want)
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
		must(t, err)
		return encoded
	}
	// Helm 4 itself cannot read values in UTF-16, so those get a warning.
	run(utf16, 1, "Helm 4 cannot read values.yaml, which is not UTF-8")
	run(func(text string) string {
		if text == clean["values.yaml"] {
			return text
		}
		return utf16(text)
	}, 1, want)
}

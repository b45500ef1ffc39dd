package config_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"podtailor.dev/podtailor/internal/config"
	"podtailor.dev/podtailor/internal/manifest/manifesttest"
	"podtailor.dev/podtailor/internal/workspace"
)

// A config is refused with a line, or else keeps its meaning when it is saved again.
func FuzzConfig(f *testing.F) {
	const whole = `version: 1
inputs: [a, ./b/]
namespace: shop
kubeVersion: "1.34"
helmVersion: 3
apps: [{path: web, values: [v.yaml], releaseName: web, cluster: prod}]
exclude: ["*.bak", "!a"]
charts: {web: charts/web}
rules: [rules]
producers: {arc: 0.14.2}
clusters: {prod*: {rules: [prod], producers: {istio: "off"}}}
sizes: {requests.cpu: 50m}
mirrors: {docker.io: registry.example.com/hub}
ignore: [{rule: a*, reason: Old.}]
baseline: baseline.json
`
	f.Add(whole, []byte{}, "")
	f.Add(whole, []byte{9, 0, 0, 0}, "../a")
	f.Add("rules: &a [x]\ninputs: *a\n---\n", []byte{}, "")
	namesLine := regexp.MustCompile(`^read config "c.yaml": line [1-9]`)
	load := func(data []byte) (string, error) {
		c, err := config.Load(workspace.New(nil).With("c.yaml", data), "c.yaml")
		if err != nil {
			return "", err
		}
		saved, err := json.Marshal(c)
		return string(saved), err
	}
	f.Fuzz(func(t *testing.T, text string, choices []byte, word string) {
		data := []byte(text)
		if len(choices) > 0 {
			data = manifesttest.Damage(text, choices, word)
		}
		saved, err := load(data)
		if err != nil {
			if !namesLine.MatchString(err.Error()) {
				t.Errorf("the error for %q names no line: %v", data, err)
			}
			return
		}
		if again, err := load([]byte(saved)); again != saved {
			t.Errorf("%q reads as %s, and that as %s: %v", data, saved, again, err)
		}
	})
}

package profile_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/quantity"
)

// An annotation never gives a container a request above its limit, or a negative
// amount, and applying it twice is applying it once.
func FuzzAnnotation(f *testing.F) {
	for _, text := range []string{"requests.cpu=50m,limits.memory=64Mi,limits.cpu-", "limits.cpu=1e-9", "requests.memory=9Ei", "limits.a.io/gpu=1", "limits.hugepages-2Mi=4Mi", ",="} {
		f.Add(text)
	}
	resources := fieldpath.Keys("spec", "containers").Named("app").Key("resources")
	pod := resources.Set(nil, map[string]any{"requests": map[string]any{"cpu": "1"}, "limits": map[string]any{"cpu": "2", "memory": "1Gi"}})
	f.Fuzz(func(t *testing.T, text string) {
		once := profile.Apply(fieldpath.Keys("metadata", "annotations", "resources.podtailor.dev/app").Set(pod, text), nil, profile.Options{}).Pod
		if diff := cmp.Diff(once, profile.Apply(once, nil, profile.Options{}).Pod); diff != "" {
			t.Errorf("the second time:\n%s", diff)
		}
		requests, _ := resources.Key("requests").Get(once)
		amounts, _ := requests.(map[string]any)
		for name, value := range amounts {
			request, err := quantity.Parse(value)
			if err != nil || request.Sign() < 0 {
				t.Errorf("requests.%s is %v: %v", name, value, err)
			}
			if value, limited := resources.Key("limits", name).Get(once); limited {
				if limit, err := quantity.Parse(value); err != nil || request.Cmp(limit) > 0 {
					t.Errorf("%s: request %s, limit %v: %v", name, &request, value, err)
				}
			}
		}
	})
}

package profile_test

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/manifest/manifesttest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/profile/profiletest"
)

// A profile is refused with its line, or else leaves a pod a pod, and applying it
// twice is applying it once.
func FuzzProfile(f *testing.F) {
	f.Add(uint64(1), []byte{}, "")
	f.Add(uint64(2), []byte{12, 0, 0, 0}, "1Gi")
	f.Add(uint64(3), []byte{20, 0, 15, 1}, "limits")
	namesLine := regexp.MustCompile(`^(p\.yaml:|line )[1-9]`)
	f.Fuzz(func(t *testing.T, seed uint64, choices []byte, word string) {
		g := profiletest.New(seed)
		sound, err := yaml.Marshal(g.Profile("shop", "p"))
		if err != nil {
			t.Fatal(err)
		}
		text := manifesttest.Damage(string(sound), choices, word)
		objects, err := manifest.Read("p.yaml", text)
		var p *profile.Profile
		if err == nil && len(objects) == 1 {
			p, err = profile.Read(objects[0])
		}
		if err != nil && !namesLine.MatchString(err.Error()) {
			t.Errorf("the error for %q names no line: %v", text, err)
		}
		if p == nil {
			return
		}
		once := profile.Apply(g.Pod("shop", "web"), []*profile.Profile{p}, profile.Options{}).Pod
		if _, faults := manifest.Conform(once, corev1.Pod{}); len(faults) > 0 {
			t.Errorf("%q makes no pod: %s", text, faults)
		}
		if diff := cmp.Diff(once, profile.Apply(once, []*profile.Profile{p}, profile.Options{}).Pod); diff != "" {
			t.Errorf("%q the second time:\n%s", text, diff)
		}
	})
}

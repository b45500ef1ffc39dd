package cli

import (
	"strconv"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/quantity"
)

// A flag's value is kept whole, or else refused in words that quote it.
func FuzzFlags(f *testing.F) {
	for _, text := range []string{"docker.io=registry.example.com/hub/", "*=localhost:5000", "dind:limits.memory=2Gi", "requests.cpu=0", " value", "v1.34.3-eks-1a2b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		taken := func(err error, part string) bool {
			if err != nil && !strings.Contains(err.Error(), strconv.Quote(part)) {
				t.Errorf("the error does not quote %q: %v", part, err)
			}
			return err == nil
		}
		if m, err := mirrorsOf(nil, []string{text}); taken(err, text) && m[0].From+"="+m[0].To != strings.TrimSuffix(text, "/") {
			t.Errorf("--mirror %q is %+v", text, m)
		}
		if routes, err := parseRoutes([]string{text}); taken(err, strings.TrimSpace(text)) && string(routes[0]) != strings.TrimSpace(text) {
			t.Errorf("--routes %q is %q", text, routes)
		}
		if v, err := kube.ParseVersion(text); taken(err, text) && !v.SameMinor(v.String()) {
			t.Errorf("--kube-version %q is %s", text, v)
		}
		var stated size.Stated
		if name, amount, _ := strings.Cut(text, "="); taken(stated.Add("--size", map[string]string{name: amount}), name) {
			want, _ := quantity.Parse(amount)
			container, _, _ := strings.Cut(name, ":")
			sizes := stated.For(container)
			if keys := quantity.Keys(sizes); len(keys) != 1 || !strings.HasSuffix(name, keys[0].String()) || !want.Equal(sizes[keys[0]].Value) || want.Sign() <= 0 {
				t.Errorf("--size %q is %v", text, sizes)
			}
		}
	})
}

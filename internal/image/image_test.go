package image

import (
	"testing"

	"podtailor.dev/podtailor/api/v1alpha1"
)

func TestMirror(t *testing.T) {
	mirrors := []v1alpha1.Mirror{{From: "*", To: "corp.example/any"}, {From: "docker.io", To: "corp.example/hub"}, {From: "quay.io", To: "localhost:5000"}}
	for name, want := range map[string]string{
		"nginx:1.27":                   "corp.example/hub/library/nginx:1.27",
		"index.docker.io/nginx":        "corp.example/hub/library/nginx",
		"grafana/loki@sha256:ab":       "corp.example/hub/grafana/loki@sha256:ab",
		"quay.io/a/b:1":                "localhost:5000/a/b:1",
		"ghcr.io:443/a":                "corp.example/any/a",
		"localhost/a":                  "corp.example/any/a",
		"corp.example/own/app":         "corp.example/own/app",
		"corp.example.org/hub/a":       "corp.example/any/hub/a",
		"corp.example/hub/library/a:1": "corp.example/hub/library/a:1",
		"":                             "",
	} {
		got, i := Mirror(name, mirrors)
		if got != want || (i < 0) != (got == name) {
			t.Errorf("%q: got %q by mirror %d, want %q", name, got, i, want)
		}
		if again, _ := Mirror(got, mirrors); again != got {
			t.Errorf("%q moved again, to %q", got, again)
		}
	}
}

func TestNonRoot(t *testing.T) {
	for user, want := range map[User]bool{"": false, "0": false, "0:1000": false, "root": false, "nginx": false, "-1": false, "65532": true, "1000:0": true} {
		if user.NonRoot() != want {
			t.Errorf("user %q: want %v", user, want)
		}
	}
}

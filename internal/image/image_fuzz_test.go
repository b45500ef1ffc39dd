package image

import (
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"

	"podtailor.dev/podtailor/api/v1alpha1"
)

// Split reads a name as a registry's client does. A mirror keeps the rest of the
// name, and never takes an image twice.
func FuzzName(f *testing.F) {
	f.Add("nginx:1.27", "docker.io", "registry.example.com/hub")
	f.Add("localhost:5000/a/b", "*", "localhost:5000/c")
	f.Add("index.docker.io/team/web", "*", "docker.io/mirror")
	f.Fuzz(func(t *testing.T, text, from, to string) {
		reference, err := name.ParseReference(text)
		// That client takes these for Docker Hub's, and a container runtime does not.
		if err != nil || strings.HasPrefix(text, "localhost/") || strings.HasPrefix(text, "/") || strings.Contains(text, "//") || text != strings.ToLower(text) {
			return
		}
		registry, rest := Split(text)
		if want := reference.Context(); strings.Replace(want.RegistryStr(), name.DefaultRegistry, DockerHub, 1) != registry && want.RegistryStr() != registry || !strings.HasPrefix(rest, want.RepositoryStr()) {
			t.Errorf("%q is %q at %q, want %s", text, rest, registry, want)
		}
		mirrors := []v1alpha1.Mirror{{From: from, To: to}}
		if CheckMirror(mirrors[0]) != nil {
			return
		}
		moved, i := Mirror(text, mirrors)
		if i < 0 && moved != text || i == 0 && moved != to+"/"+rest {
			t.Errorf("%q moves to %q", text, moved)
		}
		if again, _ := Mirror(moved, mirrors); again != moved {
			t.Errorf("%q moves to %q, and then to %q", text, moved, again)
		}
	})
}

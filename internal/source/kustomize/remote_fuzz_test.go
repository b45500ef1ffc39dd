package kustomize

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// Each of Kustomize's spellings of a remote base gives back its parts, and no entry
// gives a path that it does not hold.
func FuzzRemote(f *testing.F) {
	f.Add("shop", "deploy/base", "v1.2")
	f.Add("a.b", "", "release/1&2")
	f.Add("git::https://example.com/a/_git/b/c?version=1", "", "")
	segments := regexp.MustCompile(`^(\w[\w.-]*(/\w[\w.-]*)*)?$`)
	f.Fuzz(func(t *testing.T, name, path, revision string) {
		if r, ok := parseRemote(name); ok && !strings.Contains(name, r.path) {
			t.Errorf("%q is %+v", name, r)
		}
		if all := name + "/" + path; name == "" || strings.Contains(name, "/") || !segments.MatchString(name) || !segments.MatchString(path) ||
			strings.Contains(all, ".git") || strings.Contains(all, "_git") {
			return
		}
		for _, spelling := range []struct{ repository, separator string }{
			{"https://example.com/team/" + name, "/"}, {"https://example.com/a/b/" + name, "//"},
			{"ssh://git@example.com/a/b/" + name + ".git", "/"}, {"git@example.com:team/" + name, "//"},
		} {
			entry := spelling.repository + spelling.separator + path + "?ref=" + url.QueryEscape(revision)
			if r, ok := parseRemote(entry); !ok || r.url != spelling.repository || r.path != path || r.revision != revision {
				t.Errorf("%q is %+v", entry, r)
			}
		}
	})
}

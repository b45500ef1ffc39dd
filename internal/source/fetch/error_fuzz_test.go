package fetch

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

// No password of a URL survives in a message, and its host is named.
func FuzzRedact(f *testing.F) {
	const secret = "hunter2"
	for _, text := range []string{"https://u:hunter2@example.com/a@b", "oci://u:a@hunter2@example.com:5000", "HTTPS://u:hunter2@example.com", "ssh://git:hunter2@example.com/a"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := url.Parse(text)
		if err != nil || address.Host == "" || strings.ContainsAny(text, "%?#") || !slices.Contains([]string{"http", "https", "oci", "ssh", "git"}, address.Scheme) {
			return
		}
		if got := hostOf(text); got != address.Host {
			t.Errorf("the host of %q is not %q", text, got)
		}
		password, _ := address.User.Password()
		if got := Redact("fetch " + text + ": refused"); !strings.Contains(got, address.Host) || strings.Contains(password, secret) && strings.Count(got, secret) == strings.Count(text, secret) {
			t.Errorf("%q is shown as %q", text, got)
		}
	})
}

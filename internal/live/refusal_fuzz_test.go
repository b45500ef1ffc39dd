package live_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/result"
)

// Any message is an error that names only containers of its own, means the same in a
// controller's event, and is not explained by an empty prediction.
func FuzzRefusal(f *testing.F) {
	for _, message := range []string{
		`pods "a" is forbidden: failed quota: q: must specify limits.cpu for: a,b; limits.memory for: a`,
		`pods "a" is forbidden: exceeded quota: q, requested: cpu=2,pods=1, used: cpu=0,pods=0, limited: cpu=1,pods=0`,
		`pods "a" is forbidden: exceeded quota: q, requested: cpu=2,pods=1, used: cpu=0, limited: cpu=1`,
		`pods "a" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true (containers "a", "b" must set it)`,
		"admission webhook \"validation.gatekeeper.sh\" denied the request: [limits] container <a> has no limits\n[labels] no team",
		`pods "a" is forbidden: [maximum cpu usage per Container is 1, but limit is 2]`,
		`Internal error occurred: failed calling webhook "a.example.com": connection refused`,
	} {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		refusal := live.Refusal(message)
		if refusal.Severity != result.Error || !strings.HasSuffix(message, refusal.Message) || live.Explains(nil, refusal) {
			t.Errorf("%q is %+v", message, refusal)
		}
		for _, name := range append(refusal.Containers, live.FailedWebhook(message)) {
			if !strings.Contains(message, name) {
				t.Errorf("%q does not name %q", message, name)
			}
		}
		if refusal.Message == message && !strings.HasPrefix(message, "failed to create PVC ") {
			if diff := cmp.Diff(refusal, live.Refusal("Error creating: "+message)); diff != "" {
				t.Errorf("%q as an event:\n%s", message, diff)
			}
		}
	})
}

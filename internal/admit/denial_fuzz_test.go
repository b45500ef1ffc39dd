package admit

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/result"
)

// A policy's message blames only containers that it speaks of, and always one that
// it calls a container.
func FuzzDenial(f *testing.F) {
	f.Add("container <app> has no limits")
	f.Add("validation error: rule a failed at path /spec/containers/1/resources/limits/")
	f.Add(`containers "init" and "proxy" are not allowed; spec.initContainers[99999999999999999999]`)
	object := map[string]any{"spec": map[string]any{
		"initContainers": []any{map[string]any{"name": "init"}},
		"containers":     []any{map[string]any{"name": "app"}, map[string]any{"name": "proxy"}},
	}}
	positions := map[string]int{"init": 0, "app": 0, "proxy": 1}
	f.Fuzz(func(t *testing.T, message string) {
		violations := Deny(result.Finding{}, message, object).Violations
		if len(violations) == 0 {
			t.Errorf("%q gives no violation", message)
		}
		for _, v := range violations {
			if v.Detail != message || !strings.Contains(message, v.Container) && !strings.Contains(message, strconv.Itoa(positions[v.Container])) {
				t.Errorf("%q gives %+v", message, v)
			}
		}
		if more := message + " container 'proxy' is wrong"; !slices.Contains(ContainersIn(more, object), "proxy") {
			t.Errorf("%q does not blame proxy", more)
		}
	})
}

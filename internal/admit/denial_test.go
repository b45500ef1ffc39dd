package admit

import (
	"slices"
	"testing"
)

func TestContainers(t *testing.T) {
	named := func(name string) any { return map[string]any{"name": name} }
	deployment := map[string]any{"spec": map[string]any{"template": map[string]any{"spec": map[string]any{
		"initContainers": []any{named("setup")},
		"containers":     []any{named("app"), named("nginx")},
	}}}}
	for message, want := range map[string][]string{
		"container <app> has an invalid image <nginx>":                    {"app"},
		`containers "setup", "app" and "nginx" must not run as root`:      {"setup", "app", "nginx"},
		"Privileged container is not allowed: nginx, securityContext: {}": {"nginx"},
		"failed at path /spec/template/spec/containers/1/resources/":      {"nginx"},
		"spec.initContainers[0].securityContext is forbidden":             {"setup"},
		"failed at path /spec/containers/7/":                              {},
		"you must provide labels: app":                                    {},
		"container <app-2> has no limits":                                 {},
	} {
		if got := ContainersIn(message, deployment); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}

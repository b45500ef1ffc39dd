package repair_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/fix/fixtest"
	"podtailor.dev/podtailor/internal/fix/repair"
)

func TestFind(t *testing.T) {
	for field, want := range map[string]any{
		"env: [{name: V, value: 1.10}]":               "1.10",
		`ports: [{containerPort: "80"}]`:              int64(80),
		`stdin: "true"`:                               true,
		"resources: {resources: {limits: {cpu: 2m}}}": map[string]any{"limits": map[string]any{"cpu": "2m"}},
		"ports: [{containerPort: http}]":              nil,
	} {
		checker, files := fixtest.Checker(t, "{containers: [{name: a, image: a, "+field+"}]}", fixtest.Restricted)
		run, err := checker.Run(t.Context(), files)
		if err != nil {
			t.Fatal(err)
		}
		var got any
		for _, r := range repair.Find(t.Context(), files, run) {
			got = r.Part.Writes[0].Value
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", field, diff)
		}
	}
}

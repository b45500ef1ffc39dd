package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/explain"
	"podtailor.dev/podtailor/internal/fix/fixtest"
)

func TestEachAmountNamesItsSource(t *testing.T) {
	checker, files := fixtest.Checker(t, "{containers: [{name: app, image: app, resources: {limits: {memory: 1Gi}}}]}",
		"{apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, defaultRequest: {cpu: 50m}}]}}")
	run, err := checker.Run(t.Context(), files)
	if err == nil {
		err = explain.All(t.Context(), run)
	}
	if err != nil {
		t.Fatal(err)
	}
	container := run.Result.Pods[0].Containers[0]
	got := []string{fmt.Sprint(container.Setting.Route, " ", container.Setting.Path)}
	for _, s := range container.Sources {
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(s.Field, s.From, s.By, s.Path, s.Origin.Line)), " "))
	}
	want := []string{
		"field spec.containers[app].resources",
		"requests.cpu admission LimitRange defaults 0",
		"requests.memory server a copy of the limit 0",
		"limits.memory file spec.containers[app].resources.limits.memory 4",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

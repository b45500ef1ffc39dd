package route_test

import (
	"path/filepath"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/fixtest"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/result"
)

func TestEachPartTakesItsBestOpenRoute(t *testing.T) {
	edits := []edit.Edit{
		{Container: "app", Path: fieldpath.Keys("resources", "limits", "memory"), Value: "64Mi"},
		{Container: "app", Path: fieldpath.Keys("resources", "requests", "memory"), Value: "32Mi"},
	}
	for name, c := range map[string]struct {
		allowed []result.Route
		closed  bool
		want    result.Route
		written string
	}{
		"the user's own file":   {nil, false, result.RouteField, "[{name: app, image: app, resources: {"},
		"that route has failed": {nil, true, result.RouteProfile, "kind: PodProfile"},
		"only profiles":         {[]result.Route{result.RouteProfile}, false, result.RouteProfile, "memory: 64Mi"},
		"no route is left":      {[]result.Route{result.RouteValue}, false, "", ""},
	} {
		checker, files := fixtest.Checker(t, "{containers: [{name: app, image: app}]}", "{apiVersion: v1, kind: Namespace, metadata: {name: default}}")
		run, err := checker.Run(t.Context(), files)
		if err != nil {
			t.Fatal(err)
		}
		inputs := checker.Options().Inputs.Inputs
		parts := route.Parts(route.HoldersIn(run.Apps), run.Pods[0], run.Pods[0], edits)
		if len(parts) != 1 {
			t.Fatalf("the edits of one field make %d parts", len(parts))
		}
		if c.closed {
			parts[0].Close(result.RouteField, "it did harm")
		}
		options := route.Options{Out: filepath.Dir(inputs[0]), Routes: c.allowed, Scope: route.NewScope(files, inputs), Apps: run.Apps}
		draft, err := route.New(files, options).Draft(t.Context(), parts)
		if err != nil {
			t.Fatal(err)
		}
		way := draft.Ways[parts[0]]
		text, _ := draft.Files.Read(way.File) // without a route there is no file
		if way.Route != c.want || !strings.Contains(string(text), c.written) || c.closed && !strings.Contains(strings.Join(way.Passed, "\n"), "it did harm") {
			t.Errorf("%s: got route %q after %q, and\n%s", name, way.Route, way.Passed, text)
		}
		if original, _ := files.Read(inputs[0]); strings.Contains(string(original), "64Mi") {
			t.Errorf("%s: the draft changed the files that it was given", name)
		}
	}
}

package explain_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/explain"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

// checked runs a check among the files of testdata/repository.txtar.
func checked(t *testing.T, inputs discover.Options, rules ...string) *check.Run {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/repository.txtar")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, file := range archive.Files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file.Name), 0o755), os.WriteFile(file.Name, file.Data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	files := workspace.New(nil)
	inputs.Fetch.Offline, inputs.Fetch.CacheDir = true, t.TempDir()
	checker, err := check.New(files, check.Options{Inputs: inputs, Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(checker.Close)
	run, err := checker.Run(t.Context(), files)
	if err != nil || len(run.Result.Errors) > 0 {
		t.Fatal(err, run.Result.Errors)
	}
	return run
}

func input(path string, valueFiles ...string) discover.Options {
	return discover.Options{Inputs: []string{path}, ValueFiles: valueFiles}
}

func TestSettingAndSourceOfALimit(t *testing.T) {
	const field = "spec.template.spec.containers[app].resources"
	at := func(file string, line int) result.Origin { return result.Origin{File: file, Line: line} }
	for name, c := range map[string]struct {
		inputs  discover.Options
		setting result.Setting
		source  result.Source
	}{
		"a chart's default": {
			input("chart"),
			result.Setting{Route: result.RouteValue, Path: "web.resources", File: "values.yaml"},
			result.Source{From: result.FromChartDefault, Path: "web.resources.limits.memory", Origin: at("chart/values.yaml", 4)},
		},
		"an encrypted file is passed over": {
			input("chart", "mine.yaml", "sealed.yaml"),
			result.Setting{Route: result.RouteValue, Path: "web.resources", File: "mine.yaml"},
			result.Source{From: result.FromFile, Path: "web.resources.limits.memory", Origin: at("mine.yaml", 1)},
		},
		"an Application's values file": {
			input("app.yaml"),
			result.Setting{Route: result.RouteValue, Path: "web.resources", File: "mine.yaml"},
			result.Source{From: result.FromFile, Path: "web.resources.limits.memory", Origin: at("mine.yaml", 1)},
		},
		"a root chart's values": {
			input("root", "prod.yaml"),
			result.Setting{Route: result.RouteValue, Path: "apps[web].values.web.resources", File: "prod.yaml"},
			result.Source{From: result.FromFile, Path: "apps[web].values.web.resources.limits.memory", Origin: at("prod.yaml", 3)},
		},
		"a root chart that passes nothing on": {
			input("closed"),
			result.Setting{Route: result.RouteNone, Note: "the chart has the value web.resources, but no file of yours passes it on to Application web"},
			result.Source{From: result.FromTemplate, Origin: at("closed/templates/app.yaml", 0)},
		},
		"a manifest": {
			input("base/web.yaml"),
			result.Setting{Route: result.RouteField, Path: field, File: "base/web.yaml"},
			result.Source{From: result.FromFile, Path: field + ".limits.memory", Origin: at("base/web.yaml", 10)},
		},
		"an overlay's base": {
			input("overlay"),
			result.Setting{Route: result.RoutePatch, Path: field, File: "overlay/kustomization.yaml"},
			result.Source{From: result.FromFile, Path: field + ".limits.memory", Origin: at("base/web.yaml", 10)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			run := checked(t, c.inputs)
			if err := explain.All(t.Context(), run); err != nil {
				t.Fatal(err)
			}
			container := run.Result.Pods[0].Containers[0]
			if diff := cmp.Diff(&c.setting, container.Setting); diff != "" {
				t.Errorf("setting (-want +got):\n%s", diff)
			}
			c.source.Field = "limits.memory"
			copied := result.Source{Field: "requests.memory", From: result.FromServer, By: "a copy of the limit"}
			if diff := cmp.Diff([]result.Source{copied, c.source}, container.Sources); diff != "" {
				t.Errorf("sources (-want +got):\n%s", diff)
			}
		})
	}
}

func TestARefusalPointsAtTheUsersLine(t *testing.T) {
	run := checked(t, input("root", "prod.yaml"), "rules.yaml")
	if err := explain.Refusals(t.Context(), run); err != nil {
		t.Fatal(err)
	}
	if got, want := run.Result.Pods[0].Findings[0].At, (result.Origin{File: "prod.yaml", Line: 3}); got != want {
		t.Errorf("the finding is at %v, want %v", got, want)
	}
}

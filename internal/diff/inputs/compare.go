// Package inputs runs podtailor diff on two inputs: it reads or renders each,
// applies the server's defaults and predicts pods, as asked. It imports check,
// which keeps package diff light.
package inputs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/diff"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Options say how two inputs are compared.
type Options struct {
	// Check applies to both sides. Its inputs are ignored.
	Check check.Options
	// Defaults fills in the server's defaults first.
	Defaults bool
	// Pods compares predicted pods and quota use as well.
	Pods bool
}

// Compare reports how input after differs from input before.
func Compare(ctx context.Context, files *workspace.Files, before, after string, o Options) (*diff.Report, error) {
	if before == workspace.Stdin && after == workspace.Stdin {
		return nil, errors.New("only one side can be standard input")
	}
	compare := diff.Options{Namespace: o.Check.Inputs.Namespace}
	if o.Defaults {
		compare.Default = withDefaults
	}
	for _, path := range o.Check.Rules {
		objects, err := diff.Read(files, path)
		if err != nil {
			return nil, fmt.Errorf("--rules: %w", err)
		}
		compare.CRDs = append(compare.CRDs, objects...)
	}
	a, err := load(ctx, files, before, o)
	if err != nil {
		return nil, err
	}
	b, err := load(ctx, files, after, o)
	if err != nil {
		return nil, err
	}
	report, err := diff.Objects(a.objects, b.objects, compare)
	if err == nil && o.Pods {
		report.AddPods(a.checked, b.checked)
	}
	return report, err
}

// side is one input.
type side struct {
	objects []*manifest.Object
	checked *result.Result
}

func load(ctx context.Context, files *workspace.Files, input string, o Options) (s side, err error) {
	o.Check.Inputs.Inputs = []string{input}
	kind := kindOf(files, input, o.Check.Inputs)
	if kind == source.KindManifests {
		if s.objects, err = diff.Read(files, input); err != nil {
			return s, err
		}
	}
	if !o.Pods {
		if kind != source.KindManifests {
			s.objects, err = render(ctx, files, o.Check.Inputs, kind)
		}
		return s, err
	}
	checker, err := check.New(files, o.Check)
	if err != nil {
		return s, err
	}
	defer checker.Close()
	var run *check.Run
	if diff.FromKubectl(input) {
		run, err = checker.RunApps(ctx, []*source.App{{Route: source.Manifests, Namespace: o.Check.Inputs.Namespace, Objects: s.objects}})
	} else {
		run, err = checker.Run(ctx, files)
	}
	if err != nil {
		return s, err
	}
	if len(run.Result.Errors) > 0 {
		return s, errors.New(strings.Join(run.Result.Errors, "\n"))
	}
	if s.checked = &run.Result; kind != source.KindManifests {
		s.objects, err = objectsOf(run.Apps, kind)
	}
	return s, err
}

// kindOf tells a chart and an overlay, which are rendered, from plain files.
func kindOf(files *workspace.Files, input string, o discover.Options) string {
	switch t := (tree.Tree{Files: files}); {
	case o.Repo != "" || strings.Contains(input, "://") || strings.HasSuffix(input, ".tgz") || helm.IsChart(t, input):
		return source.KindChart
	case kustomize.File(t, input) != "":
		return source.KindOverlay
	}
	return source.KindManifests
}

func render(ctx context.Context, files *workspace.Files, o discover.Options, kind string) ([]*manifest.Object, error) {
	if o.KubeVersion == "" {
		o.KubeVersion = kube.EmbeddedVersion
	}
	apps, err := discover.NewLoader(o).Apps(ctx, files)
	if err != nil {
		return nil, err
	}
	return objectsOf(apps, kind)
}

func objectsOf(apps []*source.App, kind string) ([]*manifest.Object, error) {
	var objects []*manifest.Object
	for _, app := range apps {
		switch {
		case kind == source.KindOverlay && app.Route.IsController: // an Application or HelmRelease in the overlay stands for itself
		case app.Err != nil:
			return nil, app.Err
		default:
			objects = append(objects, app.Objects...)
		}
	}
	return objects, nil
}

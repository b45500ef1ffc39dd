// Package inputs runs podtailor diff on two inputs: it reads or renders each,
// applies the server's defaults and predicts pods, as asked.
package inputs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/config"
	"podtailor.dev/podtailor/internal/diff"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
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
	// ConfigFile holds for both sides. Without one, each has the config that check would find.
	ConfigFile string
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
	a, err := load(ctx, files, before, o)
	if err != nil {
		return nil, err
	}
	defer a.close()
	b, err := load(ctx, files, after, o)
	if err != nil {
		return nil, err
	}
	defer b.close()
	var failures []string
	if o.Pods {
		if failures, err = withoutFailures(ctx, a, b); err != nil {
			return nil, err
		}
	}
	compare := diff.Options{Namespace: b.options.Inputs.Namespace}
	if o.Defaults {
		compare.Default = withDefaults
	}
	for _, path := range b.options.Rules {
		objects, err := diff.Read(files, path)
		if err != nil {
			return nil, fmt.Errorf("--rules: %w", err)
		}
		compare.CRDs = append(compare.CRDs, objects...)
	}
	report, err := diff.Objects(a.objects, b.objects, compare)
	if err == nil && o.Pods {
		report.AddPods(&a.run.Result, &b.run.Result)
		report.Errors = failures
	}
	return report, err
}

// side is one input.
type side struct {
	input, kind string
	options     check.Options
	objects     []*manifest.Object
	// unreadable marks a directory that is more than plain files, as one with a chart in it is.
	unreadable bool
	// checker and run are nil unless pods are compared.
	checker *check.Checker
	run     *check.Run
}

func (s *side) close() {
	if s.checker != nil {
		s.checker.Close()
	}
}

func load(ctx context.Context, files *workspace.Files, input string, o Options) (*side, error) {
	o.Check.Inputs.Inputs = []string{input}
	settings, err := config.Open(files, o.ConfigFile, o.Check.Inputs.Inputs)
	if err != nil {
		return nil, err
	}
	s := &side{input: input, kind: kindOf(files, input, o.Check.Inputs), options: o.Check.Over(settings)}
	s.options.Inputs.Namespace = cmp.Or(s.options.Inputs.Namespace, "default")
	if s.kind == source.KindManifests {
		s.objects, err = diff.Read(files, input)
		if info, absent := os.Stat(input); err != nil && o.Pods && absent == nil && info.IsDir() {
			s.unreadable, err = true, nil
		}
	} else if !o.Pods {
		s.objects, err = render(ctx, files, s.options.Inputs, s.kind)
	}
	if err != nil || !o.Pods {
		return s, err
	}
	if s.checker, err = check.New(files, s.options); err != nil {
		return nil, err
	}
	if diff.FromKubectl(input) {
		s.run, err = s.checker.RunApps(ctx, []*source.App{{Route: source.Manifests, Namespace: s.options.Inputs.Namespace, Objects: s.objects}})
	} else {
		s.run, err = s.checker.Run(ctx, files)
	}
	if err != nil {
		s.close()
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
		case app.NotDeployed != "":
		case app.Err != nil:
			return nil, app.Err
		default:
			objects = append(objects, app.Objects...)
		}
	}
	return objects, nil
}

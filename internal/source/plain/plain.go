// Package plain is the source for files of manifests. It takes whatever the
// command line names and no other source does.
package plain

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/tree"
)

// Source implements source.Source.
type Source struct {
	Env *source.Env
	// Declaration recognises an object that declares apps.
	Declaration func(*manifest.Object) (source.Outline, bool)
}

// file is a manifest file as far as it could be read.
type file struct {
	name    string
	data    []byte
	objects []*manifest.Object
	err     error
	// A broken file that was only met in a directory may be a template, or a stray:
	// one that shows no sign of being a manifest.
	isTemplate, isStray bool
}

// Recognise implements source.Source.
func (s Source) Recognise(t source.Target) (source.Outline, bool) {
	if t.Declared != nil || t.IsDir || (!t.Direct && !tree.IsManifest(t.Path)) {
		return source.Outline{}, false
	}
	f := s.read(t)
	o := source.Outline{
		Kind: source.KindManifests, Path: f.name, Turn: source.TurnFiles, Objects: f.objects, Template: f.isTemplate,
		Empty:   len(f.objects) == 0 && (f.err == nil || f.isStray),
		Deploys: f.err != nil && !f.isTemplate && source.MentionsApps(f.data),
	}
	whole := false
	for _, object := range f.objects {
		declared, declares := s.Declaration(object)
		if declares {
			o.Turn, o.Deploys = source.TurnRoots, o.Deploys || (declared.Deploys && !declared.Partial)
		}
		partial := declared.Partial || source.IsFragment(object)
		o.Partial, whole = o.Partial || partial, whole || (!partial && (declares || source.IsWorkload(object)))
	}
	o.Partial = o.Partial && !whole
	return o, true
}

// Render implements source.Source.
func (s Source) Render(_ context.Context, t source.Target, _ *source.Pool) []*source.App {
	f := s.read(t)
	app := &source.App{Route: source.Manifests, Namespace: cmp.Or(t.Install.Namespace, s.Env.Namespace), Objects: f.objects, Reads: []string{f.name}}
	switch {
	case f.isTemplate:
		app.NotDeployed = "it is a template, and no app reads it"
	case f.isStray:
		app.Findings = []result.Finding{{Stage: result.StageSource, Severity: result.Warning, Message: "skipped: " + f.err.Error(), Origin: result.Origin{File: f.name}}}
	default:
		app.Err = f.err
	}
	return []*source.App{app}
}

func (s Source) read(target source.Target) file {
	f, t := file{name: target.Path}, target.Home
	if target.Direct {
		t = tree.Tree{Files: t.Files}
	}
	if target.Direct && fetch.IsURL(f.name) {
		f.data, f.err = s.Env.Download(t.Files, f.name)
		if f.name = fetch.Redact(f.name); f.err != nil {
			return f
		}
		t.Files = t.Files.With(f.name, f.data)
	}
	if f.objects, f.err = s.Env.Objects(t, f.name); f.err == nil || target.Direct {
		return f
	}
	var err error
	switch f.data, err = t.Read(f.name); {
	case err != nil:
	case source.MeantAsManifest(f.data, f.err):
		f.isTemplate = isTemplate(f.data)
	case errors.Is(f.err, manifest.ErrNotManifest) || strings.HasSuffix(f.name, ".json"):
		f.err = nil
	default:
		f.isTemplate, f.isStray = isTemplate(f.data), true
	}
	return f
}

var (
	// An action of Go or Jinja counts where YAML expects a key or a value, and so
	// not within quotes or in the middle of a text.
	action = regexp.MustCompile(`(?m)^[^"'#\n]*?(?:^|[:,-]\s|\[)\s*(?:\{\{|\{%|\{#).*`)
	// Alerting rules hold such actions as text.
	alertAction = regexp.MustCompile(`\$(labels|value|externalLabels)\b`)
)

func isTemplate(data []byte) bool {
	text, _ := manifest.Text(data)
	return slices.ContainsFunc(action.FindAll(text, -1), func(line []byte) bool { return !alertAction.Match(line) })
}

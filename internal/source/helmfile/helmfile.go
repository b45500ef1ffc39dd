// Package helmfile is the source for helmfiles. Their templates and hooks can run
// programs, so each is left undecided.
package helmfile

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
)

// Source implements source.Source.
type Source struct{}

var (
	usualName = regexp.MustCompile(`(^|/)(helmfile|helmfile\.d/[^/]+)\.ya?ml(\.gotmpl)?$`)
	releases  = regexp.MustCompile(`(?m)^releases:\s*(#.*)?$`)
	// Values files have lists of releases too, but none of these.
	ownKeys    = regexp.MustCompile(`(?m)^(helmDefaults|helmfiles|bases|repositories|environments):|schemastore\.org/helmfile`)
	objectKind = regexp.MustCompile(`(?m)^kind:`)
)

// Recognise implements source.Source.
func (Source) Recognise(t source.Target) (source.Outline, bool) {
	o := source.Outline{Kind: "helmfile", Turn: source.TurnFiles, ByHand: true}
	if t.Declared != nil || t.IsDir || !tree.IsManifest(strings.TrimSuffix(t.Path, ".gotmpl")) {
		return o, false
	}
	if t.Direct {
		t.Home = tree.Tree{Files: t.Home.Files}
	}
	data, err := t.Home.Read(t.Path)
	text, _ := manifest.Text(data)
	isHelmfile := usualName.MatchString(filepath.ToSlash(t.Path)) || (strings.Contains(string(text), "releases:") && releases.Match(text) && ownKeys.Match(text))
	return o, err == nil && isHelmfile && !objectKind.Match(text)
}

// Render implements source.Source.
func (Source) Render(_ context.Context, t source.Target, _ *source.Pool) []*source.App {
	return []*source.App{{Route: source.Manifests, Reads: []string{t.Path}, Findings: []result.Finding{{
		Stage: result.StageSource, Severity: result.Undecided, Rule: "helmfile", Origin: result.Origin{File: t.Path},
		Message: fmt.Sprintf("a helmfile can run programs, so podtailor does not render it; check it with `helmfile template -f %s | podtailor check -`", helm.ShellWord(t.Path)),
	}}}}
}

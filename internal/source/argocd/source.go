package argocd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/source/tree"
)

// appSource is one of an Application's sources.
type appSource struct {
	sourceSpec
	at      fieldpath.Path
	content map[string]any

	// tree and dir are where Path leads, once the repository is open.
	tree tree.Tree
	dir  string
}

type sourceSpec struct {
	RepoURL        string         `json:"repoURL"`
	TargetRevision string         `json:"targetRevision"`
	TagPrefix      string         `json:"tagPrefix"`
	Path           string         `json:"path"`
	Chart          string         `json:"chart"`
	Ref            string         `json:"ref"`
	Helm           *helmSpec      `json:"helm"`
	Kustomize      *kustomizeSpec `json:"kustomize"`
	Directory      *directorySpec `json:"directory"`
	Plugin         map[string]any `json:"plugin"`
}

func (s *appSource) decode() error {
	s.sourceSpec = sourceSpec{}
	err := source.Decode(s.at, s.content, &s.sourceSpec)
	if err == nil && s.RepoURL == "" {
		err = source.At(s.at, errors.New("its source has no repoURL"))
	}
	return cmp.Or(err, s.checkKind())
}

func (a *application) render(ctx context.Context, s *appSource) []*source.App {
	dir := filepath.Join(a.Home.Root, s.Path)
	app := &source.App{DeclaresNothing: s.Chart != "" && s.Chart != "argocd-apps"}
	charts, err := a.renderInto(ctx, s, app)
	if err != nil && s.Path != "" && helm.IsChart(a.Home, dir) {
		app.DeclaresNothing = !source.IsChartOfApps(a.Home, dir)
	}
	if app.Fail(a.Declared, source.At(s.at, err)); err != nil {
		a.noteValueFiles(ctx, s, app)
	}
	return append([]*source.App{app}, charts...)
}

// renderInto fills app, and returns the further apps of a Kustomize source.
func (a *application) renderInto(ctx context.Context, s *appSource, app *source.App) ([]*source.App, error) {
	if s.Plugin != nil {
		// Only the plugin knows what the files there mean.
		if filepath.Clean(s.Path) != "." {
			app.Omits = append(app.Omits, filepath.Join(a.Home.Root, s.Path))
		}
		return nil, s.pluginError()
	}
	if ref, ok := s.remoteChart(a.Env.Charts); ok {
		chart, err := a.Env.Charts.Remote(a.Home.Files, ref)
		if err != nil {
			return nil, source.At(s.at.Key("repoURL"), err)
		}
		return nil, a.renderChart(ctx, s, chart, app)
	}
	if err := a.open(ctx, s, app); err != nil {
		return nil, err
	}
	switch {
	case s.Plugin != nil:
		return nil, s.pluginError()
	case s.Kustomize != nil || (s.Helm == nil && s.Directory == nil && kustomize.File(s.tree, s.dir) != ""):
		return a.renderOverlay(ctx, s, app)
	case s.Helm != nil || (s.Directory == nil && helm.IsChart(s.tree, s.dir)):
		app.Reads = append(app.Reads, s.dir)
		chart, err := a.Env.Charts.Local(s.tree, s.dir)
		if err != nil {
			return nil, source.At(s.at.Key("path"), err)
		}
		return nil, a.renderChart(ctx, s, chart, app)
	}
	return nil, a.renderDirectory(ctx, s, app)
}

func (s *appSource) pluginError() error {
	name, _ := s.Plugin["name"].(string)
	return source.At(s.at.Key("plugin"), source.Undecided("its source is made by the plugin %s", cmp.Or(name, "that Argo CD discovers")))
}

// remoteChart names the chart of a source that is no directory, or whose
// directory has a stand-in.
func (s *appSource) remoteChart(charts *helm.Store) (fetch.Chart, bool) {
	ref := fetch.Chart{Repo: s.RepoURL, Name: s.Chart, Version: s.TargetRevision}
	url := strings.TrimSuffix(s.RepoURL, "/")
	switch {
	case strings.HasPrefix(url, "oci://") && (strings.HasSuffix(url, "/"+s.Chart) || (s.Chart == "" && charts.HasStandIn(url))):
		ref.Repo, ref.Name = "", url
	case s.Chart == "":
		return fetch.Chart{Name: s.Path}, s.Kustomize == nil && s.Directory == nil && charts.HasStandIn(s.Path)
	case !strings.Contains(url, "://"):
		ref.Repo = "oci://" + url
	}
	return ref, true
}

// repository opens that of a source, which must hold the path that it needs.
func (a *application) repository(ctx context.Context, s *appSource, needs string, app *source.App) (tree.Tree, error) {
	return a.Env.Open(ctx, a.Home, source.Repository{URL: s.RepoURL, Revision: s.TargetRevision, TagPrefix: s.TagPrefix, Needs: needs}, app)
}

// open finds a source's directory, and applies the override files in it.
func (a *application) open(ctx context.Context, s *appSource, app *source.App) error {
	var err error
	if s.tree, err = a.repository(ctx, s, s.Path, app); err != nil {
		return source.At(s.at.Key("repoURL"), err)
	}
	s.dir = filepath.Join(s.tree.Root, s.Path)
	if err := source.CheckSubmodules(s.tree, s.dir, s.Directory != nil && s.Directory.Recurse); err != nil {
		return source.At(s.at.Key("path"), err)
	}
	info, err := s.tree.Stat(s.dir)
	switch {
	case filepath.IsAbs(s.Path):
		err = errors.New("it is absolute")
	case err == nil && !info.IsDir():
		err = errors.New("it is not a directory")
	}
	if err != nil {
		return source.At(s.at.Key("path"), fmt.Errorf("path %q: %w", s.Path, err))
	}
	return s.override(a.GetName(), app)
}

// expand substitutes Argo CD's build environment. Any other variable is empty.
func (a *application) expand(s *appSource, text string) string {
	const unknownCommit = "abcdef0123456789abcdef0123456789abcdef01"
	return os.Expand(text, func(name string) string {
		return map[string]string{
			"$":                                 "$",
			"ARGOCD_APP_NAME":                   a.GetName(),
			"ARGOCD_APP_NAMESPACE":              a.spec.Destination.Namespace,
			"ARGOCD_APP_PROJECT_NAME":           a.spec.Project,
			"ARGOCD_APP_REVISION":               unknownCommit,
			"ARGOCD_APP_REVISION_SHORT":         unknownCommit[:7],
			"ARGOCD_APP_REVISION_SHORT_8":       unknownCommit[:8],
			"ARGOCD_APP_SOURCE_REPO_URL":        s.RepoURL,
			"ARGOCD_APP_SOURCE_PATH":            s.Path,
			"ARGOCD_APP_SOURCE_TARGET_REVISION": s.TargetRevision,
		}[name]
	})
}

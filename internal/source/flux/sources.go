package flux

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/tree"
)

// bootstrapSource is the name that `flux bootstrap` gives the cluster's repository.
const bootstrapSource = "flux-system"

// artifact is a place within what a source holds.
type artifact struct {
	tree tree.Tree
	path string
	// ignore are the source's own rules for what it leaves out.
	ignore string
}

// open finds a path in the artifact of a source.
func (r Renderer) open(ctx context.Context, d *source.Declared, ref reference, below string, app *source.App) (artifact, error) {
	ref = ref.from(d.GetNamespace())
	var a artifact
	var offset string
	var err error
	if ref.Kind == "ExternalArtifact" {
		if ref, offset, err = r.generated(ref); err != nil {
			return a, err
		}
	}
	repository, found := source.Repository{Needs: path.Join(offset, below)}, r.find(d, ref)
	switch {
	case ref.Kind == "Bucket":
		err = source.Undecided("its source is a Bucket")
	case found != nil && ref.Kind == "OCIRepository":
		a.tree, err = r.Env.Unpack(d.Home.Files, ociChart(found))
	case found != nil:
		at := func(key string) string { return source.String(found, "spec", "ref", key) }
		repository.URL, a.ignore = source.String(found, "spec", "url"), source.String(found, "spec", "ignore")
		repository.Revision = cmp.Or(at("commit"), at("name"), at("semver"), at("tag"), at("branch"))
		repository.Likely = ref.Name == bootstrapSource
		a.tree, err = r.Env.Open(ctx, d.Home, repository, app)
	default:
		// The source that a cluster is bootstrapped from is often in no file.
		a.tree, err = r.Env.Open(ctx, d.Home, repository, app)
		if ref.Name != bootstrapSource && (path.Clean("/"+repository.Needs) == "/" || !a.tree.Has(filepath.Join(a.tree.Root, repository.Needs))) {
			return a, source.Undecided("%s is not among the inputs", ref)
		}
		app.Assumptions = append(app.Assumptions, fmt.Sprintf("%s is not among the inputs, and is taken to be the repository in %s", ref, a.tree.Root))
	}
	if err != nil {
		return a, err
	}
	a.path = filepath.Join(a.tree.Root, repository.Needs)
	if _, err := a.tree.Stat(a.path); err != nil {
		return a, fmt.Errorf("path %q in %s: %w", below, ref, err)
	}
	return a, nil
}

// generated follows an ExternalArtifact back to the source that an
// ArtifactGenerator copies it from, and to its directory there.
func (r Renderer) generated(ref reference) (reference, string, error) {
	for _, generator := range r.Pool.All("ArtifactGenerator") {
		var spec struct {
			Sources []struct {
				reference
				Alias string `json:"alias"`
			} `json:"sources"`
			Artifacts []struct {
				Name string     `json:"name"`
				Copy []copyRule `json:"copy"`
			} `json:"artifacts"`
		}
		if (&source.Declared{Object: generator}).Spec(&spec) != nil {
			continue
		}
		for _, made := range spec.Artifacts {
			if made.Name != ref.Name {
				continue
			}
			alias, offset, _ := strings.Cut(commonOrigin(made.Copy), "/")
			for _, s := range spec.Sources {
				if "@"+s.Alias == alias {
					return s.from(ref.Namespace), offset, nil
				}
			}
			return ref, "", source.Undecided("%s is put together from several directories", ref)
		}
	}
	return ref, "", source.Undecided("nothing among the inputs makes %s", ref)
}

type copyRule struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// commonOrigin is the directory that all rules copy from without changing its
// layout, or nothing.
func commonOrigin(rules []copyRule) string {
	origin := ""
	for i, rule := range rules {
		from, whole := strings.CutSuffix(rule.From, "/**")
		if !whole && strings.HasSuffix(rule.To, "/") {
			from = path.Dir(strings.TrimSuffix(from, "/"))
		}
		dir, ok := strings.CutSuffix(from, strings.TrimSuffix(strings.TrimPrefix(rule.To, "@artifact"), "/"))
		if !ok || (i > 0 && dir != origin) {
			return ""
		}
		origin = dir
	}
	return origin
}

// ociChart names what an OCIRepository holds.
func ociChart(repository *manifest.Object) fetch.Chart {
	at := func(key string) string { return source.String(repository, "spec", "ref", key) }
	chart := fetch.Chart{Name: source.String(repository, "spec", "url"), PlainHTTP: isInsecure(repository)}
	if digest := at("digest"); digest != "" {
		chart.Name += "@" + digest
	} else {
		chart.Version = cmp.Or(at("semver"), at("tag"), "latest")
	}
	return chart
}

func isInsecure(repository *manifest.Object) bool {
	spec, _ := repository.Object["spec"].(map[string]any)
	return spec["insecure"] == true
}

// ignored reports whether the artifact lacks a path that its repository has.
func (a artifact) ignored() func(path string, isDir bool) bool {
	rules, _ := a.tree.Read(filepath.Join(a.tree.Root, sourceignore.IgnoreFile))
	matcher := sourceignore.NewDefaultMatcher(sourceignore.ReadPatterns(strings.NewReader(string(rules)+"\n"+a.ignore), nil), nil)
	return func(path string, isDir bool) bool {
		below, err := filepath.Rel(a.tree.Root, path)
		// A later rule may let in again what lies below a directory.
		return err == nil && (!isDir || filepath.Base(path) == ".git") && matcher.Match(strings.Split(filepath.ToSlash(below), "/"), isDir)
	}
}

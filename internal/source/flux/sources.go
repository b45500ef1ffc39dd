package flux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/tree"
)

// bootstrapSource is the name that `flux bootstrap` gives the cluster's repository.
const bootstrapSource = "flux-system"

// repositorySpec is that of a GitRepository, an OCIRepository or a HelmRepository.
type repositorySpec struct {
	URL string `json:"url"`
	Ref struct {
		Commit       string `json:"commit"`
		Digest       string `json:"digest"`
		Name         string `json:"name"`
		SemVer       string `json:"semver"`
		SemVerFilter string `json:"semverFilter"`
		Tag          string `json:"tag"`
		Branch       string `json:"branch"`
	} `json:"ref"`
	Insecure          bool   `json:"insecure"`
	Ignore            string `json:"ignore"`
	RecurseSubmodules bool   `json:"recurseSubmodules"`
	Include           []struct {
		Repository reference `json:"repository"`
		ToPath     string    `json:"toPath"`
	} `json:"include"`
	LayerSelector struct {
		MediaType string `json:"mediaType"`
	} `json:"layerSelector"`
}

// specOf reads the spec of an object that a declaration refers to, or of none.
func specOf[T any](found *manifest.Object) (spec T, err error) {
	if found == nil {
		return spec, nil
	}
	if err := (&source.Declared{Object: found}).Spec(&spec); err != nil {
		// The cause without its field, which is not one of the declaration's.
		return spec, fmt.Errorf("%s (%s): %w", found.Ref(), found.Origin, errors.Unwrap(err))
	}
	return spec, nil
}

// artifact is a place within what a source holds.
type artifact struct {
	tree tree.Tree
	path string
	// ignore are the source's own rules for what it leaves out.
	ignore string
	// copied are the rules that make it from the tree, if a generator does.
	copied copyRules
	// includesOthers says that it holds other repositories too, which the tree lacks.
	includesOthers bool
}

// open finds a path in the artifact of a source, or the chart that is all of it.
func (r renderer) open(ctx context.Context, d *source.Declared, ref reference, below string, isChart bool, app *source.App) (artifact, error) {
	if ref.Name == "" {
		return artifact{}, errors.New("it has no spec.sourceRef")
	}
	ref = ref.from(d.GetNamespace())
	var a artifact
	needs := below
	var err error
	if ref.Kind == "ExternalArtifact" {
		if ref, needs, a.copied, err = r.generated(d, ref, below, isChart); err != nil {
			return a, err
		}
	}
	repository, found := source.Repository{Needs: path.Join(needs)}, r.find(d, ref)
	spec, err := specOf[repositorySpec](found)
	if err != nil {
		return a, err
	}
	a.ignore, a.includesOthers = spec.Ignore, len(spec.Include) > 0
	switch {
	case ref.Kind == "Bucket":
		err = source.Undecided("its source is a Bucket")
	case found != nil && ref.Kind == "OCIRepository":
		a.tree, err = r.Env.Unpack(d.Home.Files, spec.artifact())
	case found != nil:
		at := spec.Ref
		repository.URL, repository.Revision = spec.URL, cmp.Or(at.Commit, at.Name, at.SemVer, at.Tag, at.Branch, "master")
		repository.Likely = ref.Name == bootstrapSource
		a.tree, err = r.Env.Open(ctx, d.Home, repository, app)
	default:
		// The source that a cluster is bootstrapped from is often in no file.
		a.tree, err = r.Env.Open(ctx, d.Home, repository, app)
		if ref.Name != bootstrapSource && (path.Clean("/"+repository.Needs) == "/" || !a.tree.Has(filepath.Join(a.tree.Root, repository.Needs))) {
			return a, source.Undecided("%s is not among the inputs", ref)
		}
		app.Assumptions = append(app.Assumptions, fmt.Sprintf("%s is not among the inputs, and is assumed to be the repository in %s", ref, a.tree.Root))
	}
	if err != nil {
		return a, err
	}
	a.path = filepath.Join(a.tree.Root, repository.Needs)
	if err := spec.checkWhole(a); err != nil {
		return a, err
	}
	if _, err := a.tree.Stat(a.path); err != nil {
		return a, fmt.Errorf("path %q in %s: %w", below, ref, err)
	}
	return a, nil
}

// checkWhole leaves a path undecided that other repositories add to.
func (s repositorySpec) checkWhole(a artifact) error {
	for _, other := range s.Include {
		to, at := tree.Real(filepath.Join(a.tree.Root, cmp.Or(other.ToPath, other.Repository.Name))), tree.Real(a.path)
		if tree.Within(to, at) || tree.Within(at, to) {
			return source.Undecided("its path holds files that its source includes from GitRepository %s", other.Repository.Name)
		}
	}
	if s.RecurseSubmodules {
		return source.CheckSubmodules(a.tree, a.path, true)
	}
	return nil
}

// artifact names what an OCIRepository holds.
func (s repositorySpec) artifact() fetch.Chart {
	chart := fetch.Chart{Name: s.URL, PlainHTTP: s.Insecure, Layer: s.LayerSelector.MediaType}
	switch {
	case s.Ref.Digest != "":
		chart.Name += "@" + s.Ref.Digest
	case s.Ref.SemVer != "":
		chart.Version, chart.TagFilter = s.Ref.SemVer, s.Ref.SemVerFilter
	default:
		chart.Version = cmp.Or(s.Ref.Tag, "latest")
	}
	return chart
}

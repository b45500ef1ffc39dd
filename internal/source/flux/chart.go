package flux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
)

// chart loads the release's chart, with its valuesFiles as its defaults.
func (h *release) chart(ctx context.Context) (*helm.Chart, error) {
	spec := h.spec.Chart.Spec
	spec.SourceRef = spec.SourceRef.from(h.GetNamespace())
	if ref := h.spec.ChartRef; ref != nil {
		spec = chartSpec{SourceRef: ref.from(h.GetNamespace())}
		if found := h.find(h.Declared, *ref); found != nil && ref.Kind == "HelmChart" {
			var err error
			if spec, err = specOf[chartSpec](found); err != nil {
				return nil, err
			}
			spec.SourceRef = spec.SourceRef.from(ref.from(h.GetNamespace()).Namespace)
		}
	} else if spec.Chart == "" {
		return nil, errors.New("it names no chart")
	}
	if spec.ValuesFile != "" {
		spec.ValuesFiles = append([]string{"values.yaml", spec.ValuesFile}, spec.ValuesFiles...)
	}
	chart, files, err := h.load(ctx, spec)
	if err != nil {
		return nil, err
	}
	if metadata := h.buildMetadata(spec); metadata != "" {
		chart = chart.WithBuildMetadata(metadata)
	}
	if len(spec.ValuesFiles) == 0 {
		return chart, nil
	}
	for _, name := range spec.ValuesFiles {
		if err := h.addValuesFile(chart, files, name); err != nil && (!spec.IgnoreMissingValuesFiles || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
	}
	// Flux packs the chart again with these files in place of its values.yaml.
	return chart.WithoutDefaults(), nil
}

func (h *release) addValuesFile(chart *helm.Chart, files tree.Tree, name string) error {
	if files.Root != "" {
		file := filepath.Join(files.Root, name)
		h.app.Reads = append(h.app.Reads, file)
		data, err := files.Read(file)
		return cmp.Or(err, h.values.MergeFile(files.Name(file), data))
	}
	if data, ok := chart.File(path.Clean(name)); ok {
		return h.values.MergeFile(chart.Path(name), data)
	}
	return fmt.Errorf("values file %q in chart %q: %w", name, chart.Name(), fs.ErrNotExist)
}

// load also returns the repository that the chart lies in, if it lies in one.
func (h *release) load(ctx context.Context, spec chartSpec) (*helm.Chart, tree.Tree, error) {
	ref, found := fetch.Chart{Name: cmp.Or(spec.Chart, spec.SourceRef.Name), Version: spec.Version}, h.find(h.Declared, spec.SourceRef)
	repository, err := specOf[repositorySpec](found)
	if err != nil {
		return nil, tree.Tree{}, err
	}
	switch kind := spec.SourceRef.Kind; {
	case h.Env.Charts.HasStandIn(ref.Name):
	case kind == "OCIRepository" && found != nil:
		ref = repository.artifact()
	case kind == "HelmRepository" && found != nil:
		ref.Repo, ref.PlainHTTP = repository.URL, repository.Insecure
	case kind == "HelmRepository" || kind == "OCIRepository" || kind == "HelmChart":
		return nil, tree.Tree{}, source.Undecided("%s is not among the inputs; add it, or name the chart with --chart %s=PATH", spec.SourceRef, path.Base(ref.Name))
	default:
		a, err := h.open(ctx, h.Declared, spec.SourceRef, spec.Chart, spec.Chart == "", h.app)
		if err != nil {
			return nil, a.tree, err
		}
		h.app.Reads = append(h.app.Reads, a.path)
		chart, err := h.Env.Charts.Local(a.tree, a.path)
		return chart, a.tree, err
	}
	chart, err := h.Env.Charts.Remote(h.Home.Files, ref)
	return chart, tree.Tree{}, err
}

package kustomize

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/yamledit"
)

const chartGenerator = "HelmChartInflationGenerator"

// takeGenerators takes the built-in generators of charts out of a localized
// kustomization, since Kustomize would run helm for them.
func (v *view) takeGenerators(ctx context.Context, t tree.Tree, file string, k *types.Kustomization) ([]chartEntry, error) {
	var entries []chartEntry
	var kept []string
	dir := filepath.Dir(file)
	for i, generator := range k.Generators {
		configs, err := v.pluginConfigs(ctx, tree.Real(dir), generator)
		if err != nil {
			return nil, err
		}
		var others []string
		for _, data := range configs {
			var kind pluginConfig
			_ = json.Unmarshal(data, &kind) // Kustomize reports a field of the wrong type.
			if kind.APIVersion != konfig.BuiltinPluginApiVersion || kind.Kind != chartGenerator {
				others = append(others, string(data)+"\n")
				continue
			}
			var config struct {
				types.HelmGlobals
				types.HelmChart
				Metadata struct{ Name string }
			}
			e := chartEntry{tree: t, dir: dir, locate: linesOf(t, file, fieldpath.Keys("generators").Index(i))}
			if err := json.Unmarshal(data, &config); err != nil {
				return nil, fmt.Errorf("%s: read its %s: %w", e.locate(nil), chartGenerator, err)
			}
			e.HelmChart, e.home = config.HelmChart, config.ChartHome
			if isInline(generator) {
				e.text = yamledit.Locator{File: t.Name(file), Within: fieldpath.Keys("generators").Index(i)}
			} else if text := v.generatorIn(t, filepath.Join(dir, generator), config.Metadata.Name); text != nil {
				e.text, e.locate = yamledit.Locator{File: text.Origin.File, Line: text.Origin.Line}, text.Locate
			}
			entries = append(entries, e)
		}
		if len(others) == len(configs) {
			others = []string{generator}
		}
		kept = append(kept, others...)
	}
	k.Generators = kept
	return entries, nil
}

// generatorIn finds a generator's text, or returns nil if path is no file.
func (v *view) generatorIn(t tree.Tree, path, name string) *manifest.Object {
	objects, _ := v.env.Objects(t, path)
	for _, object := range objects {
		if object.GetKind() == chartGenerator && object.GetName() == name {
			return object
		}
	}
	return nil
}

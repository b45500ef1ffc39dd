package kustomize

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
)

// pluginConfig has the fields in which built-in plugins take a file. Kustomize
// fetches a URL there with a client of its own, past the view and the cache.
type pluginConfig struct {
	APIVersion, Kind          string
	Path, TargetFilePath, Env string
	Paths, Files, Envs        []string
	Replacements              []struct{ Path string }
}

// checkPlugins refuses a localized kustomization whose plugins would use the network.
func (v *view) checkPlugins(ctx context.Context, dir string, k *types.Kustomization) error {
	for _, entry := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		configs, err := v.pluginConfigs(ctx, dir, entry)
		if err != nil {
			return err
		}
		for _, data := range configs {
			var config pluginConfig
			_ = json.Unmarshal(data, &config) // Kustomize reports a field of the wrong type.
			if location := config.firstURL(); location != "" && config.APIVersion == konfig.BuiltinPluginApiVersion {
				return source.Undecided("its %s reads %s; save that file in the repository", config.Kind, fetch.Redact(location))
			}
		}
	}
	return nil
}

// pluginConfigs reads an entry as Kustomize will, into one JSON text a plugin.
func (v *view) pluginConfigs(ctx context.Context, dir, entry string) ([][]byte, error) {
	data := []byte(entry)
	if !isInline(entry) {
		path := filepath.Join(dir, entry)
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			objects, err := objectsOf(run(ctx, v, path, v.customSchema))
			if err != nil {
				return nil, err
			}
			return eachAsJSON(objects)
		}
		if data, err = v.ReadFile(path); err != nil {
			return nil, err
		}
	}
	if err := manifest.CheckAliases(data); err != nil {
		return nil, err
	}
	resources, err := provider.NewDefaultDepProvider().GetResourceFactory().SliceFromBytes(data)
	if err != nil {
		return nil, err
	}
	return eachAsJSON(resources)
}

func eachAsJSON[T json.Marshaler](values []T) ([][]byte, error) {
	texts := make([][]byte, len(values))
	for i, value := range values {
		var err error
		if texts[i], err = value.MarshalJSON(); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func (c pluginConfig) firstURL() string {
	locations := slices.Concat([]string{c.Path, c.TargetFilePath, c.Env}, c.Paths, c.Files, c.Envs)
	for _, file := range c.Files {
		_, path, _ := strings.Cut(file, "=")
		locations = append(locations, path)
	}
	for _, replacement := range c.Replacements {
		locations = append(locations, replacement.Path)
	}
	for _, location := range locations {
		if u, err := url.Parse(location); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
			return location
		}
	}
	return ""
}

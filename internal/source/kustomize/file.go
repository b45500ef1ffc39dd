package kustomize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/tree"
)

// read returns a kustomization with its deprecated fields restated where that
// changes nothing, since Kustomize prints a warning for each.
func read(t tree.Tree, file string) (*types.Kustomization, error) {
	data, err := t.Read(file)
	if err != nil {
		return nil, err
	}
	k := &types.Kustomization{}
	data, err = manifest.Text(data)
	if err = cmp.Or(err, manifest.Check(data)); err == nil {
		err = k.Unmarshal(data)
	}
	if err != nil {
		return nil, fmt.Errorf("read %q: %w", t.Name(file), err)
	}
	k.FixKustomization()
	if len(k.CommonLabels) > 0 { //nolint:staticcheck // Users' files have it.
		k.Labels, k.CommonLabels = append(k.Labels, types.Label{Pairs: k.CommonLabels, IncludeSelectors: true}), nil //nolint:staticcheck // Users' files have it.
	}
	var first []types.Patch
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // Users' files have it.
		if isInline(string(patch)) {
			first = append(first, types.Patch{Patch: string(patch)})
		} else {
			first = append(first, types.Patch{Path: string(patch)})
		}
	}
	k.Patches, k.PatchesStrategicMerge = append(first, k.Patches...), nil //nolint:staticcheck // Users' files have it.
	return k, nil
}

func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(entry, "{")
}

// role is what a kustomization takes a path for.
type role int

const (
	// asResources are manifests, or directories with a kustomization.
	asResources role = iota
	// asPatch are manifests that may be incomplete, or JSON patches.
	asPatch
	// asPlugin are the configurations of plugins, which may also stand inline.
	asPlugin
	asData
)

// eachPath replaces every path or URL that a kustomization names.
func eachPath(k *types.Kustomization, replace func(role, string) string) {
	one := func(r role, entry *string) {
		if *entry != "" && (r != asPlugin || !isInline(*entry)) {
			*entry = replace(r, *entry)
		}
	}
	all := func(r role, lists ...[]string) {
		for _, list := range lists {
			for i := range list {
				one(r, &list[i])
			}
		}
	}
	all(asResources, k.Resources, k.Components)
	all(asPlugin, k.Generators, k.Transformers, k.Validators)
	all(asData, k.Crds, k.Configurations)
	for _, patches := range [][]types.Patch{k.Patches, k.PatchesJson6902} { //nolint:staticcheck // Users' files have it.
		for i := range patches {
			one(asPatch, &patches[i].Path)
		}
	}
	for i := range k.Replacements {
		one(asData, &k.Replacements[i].Path)
	}
	if path := k.OpenAPI["path"]; path != "" {
		k.OpenAPI["path"] = replace(asData, path)
	}
	generator := func(g types.GeneratorArgs) {
		all(asData, g.EnvSources)
		for i, entry := range g.FileSources {
			key, path, named := strings.Cut(entry, "=")
			if !named {
				key, path = filepath.Base(entry), entry
			}
			g.FileSources[i] = key + "=" + replace(asData, path)
		}
	}
	for _, g := range k.ConfigMapGenerator {
		generator(g.GeneratorArgs)
	}
	for _, g := range k.SecretGenerator {
		generator(g.GeneratorArgs)
	}
}

// layOver adds what Argo CD or Flux states beside the path.
func layOver(k, extra *types.Kustomization) {
	for field, value := range map[*string]string{&k.Namespace: extra.Namespace, &k.NamePrefix: extra.NamePrefix, &k.NameSuffix: extra.NameSuffix} {
		if value != "" {
			*field = value
		}
	}
	k.Patches = append(k.Patches, extra.Patches...)
	for _, component := range extra.Components {
		if !slices.Contains(k.Components, component) {
			k.Components = append(k.Components, component)
		}
	}
	k.Labels = append(k.Labels, extra.Labels...)
	k.Replicas = append(k.Replicas, extra.Replicas...)
	for key, value := range extra.CommonAnnotations {
		if k.CommonAnnotations == nil {
			k.CommonAnnotations = map[string]string{}
		}
		k.CommonAnnotations[key] = value
	}
	for _, image := range extra.Images {
		k.Images = setImage(k.Images, image)
	}
}

// Keep stands for that part of an image which the kustomization already sets.
const Keep = "*"

// setImage does what `kustomize edit set image` does.
func setImage(images []types.Image, image types.Image) []types.Image {
	i := slices.IndexFunc(images, func(old types.Image) bool { return old.Name == image.Name })
	if i < 0 {
		i, images = len(images), append(images, types.Image{})
	}
	old := images[i]
	for part, kept := range map[*string]string{&image.NewName: old.NewName, &image.NewTag: old.NewTag, &image.Digest: old.Digest} {
		if *part == Keep {
			*part = kept
		}
	}
	images[i] = image
	return images
}

// checkPatches bounds the aliases in inline patches, which Kustomize expands.
func checkPatches(patches []types.Patch) error {
	for _, patch := range patches {
		if err := manifest.CheckAliases([]byte(patch.Patch)); err != nil {
			return fmt.Errorf("in a patch, %w", err)
		}
	}
	return nil
}

package source

import (
	"fmt"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// KeptValues returns the values files of a chart that is given directly: those
// named, and after them the one that fix keeps when no other can take its edits.
// Only fix has such a file.
func KeptValues(files *workspace.Files, chart *helm.Chart, named []string, kept string) ([]string, error) {
	outDir := filepath.Dir(kept)
	if kept == "" || !allEncrypted(files, named) {
		return slices.Clone(named), nil
	}
	if root, _ := workspace.WorkTree(outDir); workspace.LeadsOut(root, outDir, kept) {
		return nil, fmt.Errorf("read values %q: %w; to use it all the same, name it with -f", kept, workspace.ErrOutside)
	}
	// The chart's own values.yaml is read anyway.
	if !(tree.Tree{}).Has(kept) && !files.Edited(kept) || slices.Contains(named, kept) || chart.Dir != "" && tree.Real(kept) == tree.Real(chart.Path("values.yaml")) {
		return slices.Clone(named), nil
	}
	return append(slices.Clone(named), kept), nil
}

func allEncrypted(files *workspace.Files, paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		data, _ := files.Read(path) // rendering reports one that cannot be read
		return !workspace.Encrypted(data)
	})
}

// HelmWriters edit the values files that helm is given. The last one that is not
// encrypted takes what is new, and with none the file named otherwise does. below
// are values that helm has from elsewhere.
func HelmWriters(files *workspace.Files, release *helm.Release, valueFiles []string, otherwise string, below ...Layer) []Writer {
	layers := Layers(below)
	for _, path := range valueFiles {
		data, _ := files.Read(path) // one that is not on disk takes no edit
		layers = append(layers, FileLayer(path, data))
	}
	if layers.LastWritable() < 0 {
		if !allEncrypted(files, valueFiles) {
			otherwise = valueFiles[len(valueFiles)-1] // its writer says why not
		}
		last := Layer{Name: otherwise, Values: Parsed(nil), Write: FileWriter(otherwise)}
		if tree.Real(otherwise) == tree.Real(release.Source.Path("values.yaml")) {
			last.Write = DefaultsWriter(release)
		}
		layers = append(layers, last)
	}
	writers := layers.Into(layers.LastWritable())
	for i, write := range writers {
		writers[i] = func(edits []yamledit.Edit) ([]Write, error) {
			if err := Overridden(release, edits); err != nil {
				return nil, err
			}
			return write(edits)
		}
	}
	return writers
}

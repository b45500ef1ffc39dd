package helm

import (
	"bytes"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/manifest"
)

// CRDs returns the objects in crds/, which Helm installs as they are. Those
// files are often larger than all the rest of a chart, so one that holds only
// definitions, and of none of the given kinds, is not parsed.
func (r *Release) CRDs(kinds map[string]bool) ([]*manifest.Object, error) {
	files := map[string]string{}
	for _, crd := range r.Chart.CRDObjects() {
		defined, _ := r.Source.defined.Get(crd.File, func() ([]string, error) { return definedKinds(crd.File.Data), nil })
		if defined == nil || slices.ContainsFunc(defined, func(kind string) bool { return kinds[kind] }) {
			files[filepath.ToSlash(crd.Filename)] = string(crd.File.Data)
		}
	}
	return r.Source.parse(files)
}

// definedKinds lists every word that follows "kind:" within definitions. It is
// nil when the file may hold anything else, or is not in the usual layout.
func definedKinds(data []byte) []string {
	var kinds []string
	definitions := 0
	for line := range bytes.Lines(data) {
		rest, ok := bytes.CutPrefix(bytes.TrimLeft(line, " "), []byte("kind:"))
		if !ok {
			continue
		}
		words := bytes.Fields(rest)
		switch {
		case len(words) == 0:
		case line[0] == ' ':
			kinds = append(kinds, string(bytes.Trim(words[0], `"'`)))
		case string(words[0]) == "CustomResourceDefinition":
			definitions++
		default:
			return nil
		}
	}
	if definitions == 0 || len(kinds) < definitions {
		return nil
	}
	return kinds
}

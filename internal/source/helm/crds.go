package helm

import (
	"bytes"
	"path/filepath"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"

	"podtailor.dev/podtailor/internal/manifest"
)

// CRDs returns the objects in crds/, which Helm installs as they are. Those
// files are often larger than all the rest of a chart, so one that holds only
// definitions, and of none of the given kinds, is not parsed.
func (r *Release) CRDs(kinds map[string]bool) ([]*manifest.Object, error) {
	files := map[string]string{}
	for _, crd := range r.Chart.CRDObjects() {
		if r.Source.kindsIn(crd.File).AnyOf(kinds) {
			files[filepath.ToSlash(crd.Filename)] = string(crd.File.Data)
		}
	}
	return r.Source.parse(files)
}

// Defined is the kinds that some files in crds/ may define. An empty name stands
// for any kind.
type Defined []string

// AnyOf reports whether the files may define one of some kinds.
func (d Defined) AnyOf(kinds map[string]bool) bool {
	return slices.ContainsFunc(d, func(kind string) bool { return kind == "" || kinds[kind] })
}

// Defined covers all that CRDs can return.
func (r *Release) Defined() (all Defined) {
	for _, crd := range r.Chart.CRDObjects() {
		all = append(all, r.Source.kindsIn(crd.File)...)
	}
	return all
}

func (c *Chart) kindsIn(file *common.File) Defined {
	if kinds, _ := c.defined.Get(file, func() ([]string, error) { return definedKinds(file.Data), nil }); kinds != nil {
		return kinds
	}
	return Defined{""}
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

package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/yamledit"
)

// givenValues are a layer of a chart's values, with their lines.
type givenValues struct {
	source.Layer
	locate func(fieldpath.Path) result.Origin
}

// values merges the values file with the inline values as valuesMerge says, and
// then the additional files. It gives the app its writers too.
func (v *view) values(e chartEntry, chart *helm.Chart, app *source.App) (*helm.Values, error) {
	if !slices.Contains([]string{"", "override", "merge", "replace"}, e.ValuesMerge) {
		return nil, errors.New("valuesMerge must be one of merge, override and replace")
	}
	defaults, _ := chart.File("values.yaml")
	file, err := fileValues(chart.Path("values.yaml"), defaults)
	if file.Write = nil; e.ValuesFile != "" {
		file, err = v.valuesFile(e, e.ValuesFile)
	}
	if err != nil {
		return nil, err
	}
	inline := givenValues{
		source.Layer{Name: "valuesInline", Values: source.Parsed(e.ValuesInline), Write: e.writerAt(fieldpath.Keys("valuesInline"))},
		func(path fieldpath.Path) result.Origin { return e.locate(fieldpath.Keys("valuesInline").Join(path)) },
	}
	given := []givenValues{file, inline}
	if e.ValuesMerge == "merge" {
		slices.Reverse(given)
	}
	var lost []fieldpath.Path
	if len(e.ValuesInline) > 0 && e.ValuesMerge != "replace" {
		lost = lostNulls(given[0].Values(), given[1].Values())
	}
	switch {
	case e.ValuesFile == "" && e.ValuesMerge != "merge", e.ValuesMerge == "replace" && len(e.ValuesInline) > 0:
		given = []givenValues{inline}
	case e.ValuesFile != "" && len(e.ValuesInline) == 0 && file.Write != nil:
		given = []givenValues{file}
	}
	values := &helm.Values{}
	var layers source.Layers
	for _, g := range given {
		content := g.Values()
		for _, path := range lost {
			if value, holds := path.Get(content); holds && value == nil && g.Write != nil {
				app.Findings = append(app.Findings, lostNull(path, g.locate(path)))
			}
			content = path.Delete(content)
		}
		values.Merge(content, helm.ValueSource{Locate: g.locate})
		if g.Write != nil && (g.Name == inline.Name || len(given) > 1) {
			g.Write = e.keepingNulls(g.Write)
		}
		layers = append(layers, g.Layer)
	}
	for _, name := range e.AdditionalValuesFiles {
		g, err := v.valuesFile(e, name)
		if err != nil {
			return nil, err
		}
		values.Merge(g.Values(), helm.ValueSource{Locate: g.locate})
		layers = append(layers, g.Layer)
	}
	if own := layers.LastWritable(); own >= 0 {
		app.ValuesWriters = layers.Into(own)
	}
	return values, nil
}

func (v *view) valuesFile(e chartEntry, name string) (givenValues, error) {
	if fetch.IsURL(name) {
		data, err := v.env.Download(v.request.Tree.Files, name)
		g, unreadable := fileValues(fetch.Redact(name), data)
		return g, cmp.Or(err, unreadable)
	}
	v.note(tree.Real(e.beside(name)))
	data, err := e.tree.Read(e.beside(name))
	g, unreadable := fileValues(e.tree.Name(e.beside(name)), data)
	return g, cmp.Or(err, unreadable)
}

func fileValues(name string, data []byte) (givenValues, error) {
	values, err := helm.ParseValues(data)
	if err != nil {
		return givenValues{}, fmt.Errorf("read values %q: %w", name, err)
	}
	layer, line := source.FileLayer(name, data), manifest.Lines(data)
	layer.Values = source.Parsed(values)
	return givenValues{layer, func(path fieldpath.Path) result.Origin { return result.Origin{File: name, Line: line(path)} }}, nil
}

// lostNulls lists the nulls that are gone once Kustomize has merged two sets of
// values. Helm then gives those keys the chart's defaults again.
func lostNulls(weaker, stronger map[string]any) []fieldpath.Path {
	var nulls []fieldpath.Path
	fieldpath.Walk(nil, stronger, func(at fieldpath.Path, value any) {
		if value == nil && len(at) > 0 && len(source.ListAbove(at)) == len(at) {
			nulls = append(nulls, at)
		}
	})
	if len(nulls) == 0 {
		return nil
	}
	// Both came from YAML. Should Kustomize fail on them, it keeps no null either.
	src, _ := kyaml.FromMap(stronger)
	dest, _ := kyaml.FromMap(weaker)
	var merged map[string]any
	if node, err := merge2.Merge(src, dest, kyaml.MergeOptions{}); err == nil {
		merged, _ = node.Map()
	}
	return slices.DeleteFunc(nulls, func(path fieldpath.Path) bool {
		_, kept := path.Get(merged)
		return kept
	})
}

func lostNull(path fieldpath.Path, origin result.Origin) result.Finding {
	return result.Finding{
		Stage: result.StageValues, Severity: result.Warning, Origin: origin, Path: path.String(),
		Message: fmt.Sprintf("Kustomize drops the null at %s before Helm sees it, so it removes no default of the chart", path),
		Hint:    "put it in a file that additionalValuesFiles names",
	}
}

// writerAt edits a field of the entry. It is nil when no file of the user's holds that.
func (e chartEntry) writerAt(field fieldpath.Path) source.Writer {
	if e.text.File == "" || !source.IsUsers(e.text.File) {
		return nil
	}
	return func(edits []yamledit.Edit) ([]source.Write, error) {
		return []source.Write{{Target: yamledit.Target{At: e.text, Edits: source.Below(e.at.Join(field), edits)}}}, nil
	}
}

// keepingNulls moves the nulls among some edits to a new additional values file,
// which Kustomize hands to Helm as it is.
func (e chartEntry) keepingNulls(write source.Writer) source.Writer {
	return func(edits []yamledit.Edit) ([]source.Write, error) {
		var nulls []yamledit.Edit
		edits = slices.Clone(edits)
		for i, edit := range edits {
			if source.IsNull(edit) {
				nulls, edits[i].Delete = append(nulls, edit), true
			}
		}
		writes, err := write(edits)
		if err != nil || len(nulls) == 0 {
			return writes, err
		}
		list := e.writerAt(fieldpath.Keys("additionalValuesFiles"))
		if list == nil {
			return nil, errors.New("Kustomize drops a null from merged values, and no additionalValuesFiles can be added") //nolint:staticcheck // It is a name.
		}
		name := e.freeName()
		inFile, err := source.FileWriter(e.beside(name))(nulls)
		listed, _ := list([]yamledit.Edit{{Path: fieldpath.Path(nil).Index(source.End), Value: name}}) // it cannot fail
		return slices.Concat(inFile, writes, listed), err
	}
}

// freeName is one for a values file beside the kustomization that nothing has yet.
func (e chartEntry) freeName() string {
	release := filepath.Base(cmp.Or(e.ReleaseName, e.Name))
	name := release + "-values.yaml"
	for n := 2; ; n++ {
		if _, err := os.Lstat(e.beside(name)); err != nil && !e.tree.Files.Edited(e.beside(name)) {
			return name
		}
		name = fmt.Sprintf("%s-values-%d.yaml", release, n)
	}
}

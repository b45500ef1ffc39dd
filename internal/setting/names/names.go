// Package names lists the values that a chart names without giving them a
// default: in its templates, its schema and the comments of its values.yaml.
//
// Its answers are guesses. They only choose what package setting tries, so a wrong
// name costs time and never truth.
package names

import (
	"iter"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Name is a value that a chart may read.
type Name struct {
	// Path starts at the values of the topmost chart.
	Path fieldpath.Path
	// Under is the YAML key that a template writes the value after.
	Under string
	// Form is how a template writes the value, if one does.
	Form Form
	// Ranged says that the template runs through the value, and does not write it whole.
	Ranged bool
	// Template is the file that reads the value, within its chart. It is empty
	// for a named template, which any file may include.
	Template string
}

// Form is how a template writes a value.
type Form int

// The forms.
const (
	// Unwritten values are only tested, or only documented.
	Unwritten Form = iota
	// Printed values are written as they stand.
	Printed
	// Text is indented or passed to tpl, so it holds YAML in a string.
	Text
	// Structured values go through toYaml or toJson.
	Structured
)

// Documented lists what the schemas and the commented-out examples of a chart
// and its subcharts name.
func Documented(root *chartv2.Chart) []Name {
	var out []Name
	for at, chart := range charts(root) {
		paths := inSchema(chart.Schema)
		for _, file := range chart.Raw {
			if file.Name == "values.yaml" {
				paths = append(paths, inComments(string(file.Data))...)
			}
		}
		for _, path := range paths {
			out = append(out, Name{Path: fromTop(at, at.Join(path))})
		}
	}
	return out
}

// charts visits a chart and its subcharts, each with the place of its values.
func charts(root *chartv2.Chart) iter.Seq2[fieldpath.Path, *chartv2.Chart] {
	return func(yield func(fieldpath.Path, *chartv2.Chart) bool) {
		var visit func(fieldpath.Path, *chartv2.Chart) bool
		visit = func(at fieldpath.Path, chart *chartv2.Chart) bool {
			if !yield(at, chart) {
				return false
			}
			for _, sub := range chart.Dependencies() {
				if !visit(at.Key(sub.Name()), sub) {
					return false
				}
			}
			return true
		}
		visit(nil, root)
	}
}

// fromTop moves a global of the chart at "at" to the top, where users set it.
func fromTop(at, path fieldpath.Path) fieldpath.Path {
	if len(path) > len(at) && path[len(at)].Key == "global" {
		return path[len(at):]
	}
	return path
}

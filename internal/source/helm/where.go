package helm

import (
	"fmt"
	"slices"
	"strings"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// ValueRef is one chart value and where it is given.
type ValueRef struct {
	Path fieldpath.Path
	// Origin is zero for a value on the command line.
	Origin result.Origin
	// Flag is set for an assignment: "--set", or "parameter" under Argo CD.
	Flag string
	// Default says that the value is the chart's own.
	Default bool
	// Meant is the list or map that the value spells as text, or nil.
	Meant any
	// RepeatsKey says that the text starts with the value's own key again.
	// Meant is without it.
	RepeatsKey bool
}

// Where finds who gives the value at path: the user, else the chart or one of
// its subcharts.
func (r *Release) Where(path fieldpath.Path) (ValueRef, bool) {
	if ref, ok := r.given.where(path); ok {
		return ref, true
	}
	return r.defaultAt(r.Chart, path, 0)
}

func (v *Values) where(path fieldpath.Path) (ValueRef, bool) {
	if _, ok := path.Get(v.merged); !ok {
		return ValueRef{}, false
	}
	for _, l := range slices.Backward(v.layers) {
		// An assignment to a list's element fills those before it with nulls.
		if value, ok := path.Get(l.values); ok && (value != nil || path[len(path)-1].Kind == fieldpath.ByKey) {
			return l.ref(path), true
		}
	}
	return ValueRef{}, false
}

// defaults is one values.yaml of a chart.
type defaults struct {
	values map[string]any
	line   func(fieldpath.Path) int
}

// defaultAt looks in the values.yaml of a chart that lies depth steps down path.
func (r *Release) defaultAt(chart *chartv2.Chart, path fieldpath.Path, depth int) (ValueRef, bool) {
	// Once processed, a chart's Values hold those of its subcharts too.
	data, _ := rawFile(chart, "values.yaml")
	own, _ := r.Source.defaults.Get(string(data), func() (defaults, error) {
		values, err := ParseValues(data)
		return defaults{values, manifest.Lines(data)}, err
	})
	if _, ok := path[depth:].Get(own.values); ok {
		origin := result.Origin{File: r.Source.pathOf(chart.ChartFullPath() + "/values.yaml"), Line: own.line(path[depth:])}
		return ValueRef{Path: path, Origin: origin, Default: true}, true
	}
	for _, sub := range chart.Dependencies() {
		if depth < len(path) && sub.Name() == path[depth].Key {
			return r.defaultAt(sub, path, depth+1)
		}
	}
	return ValueRef{}, false
}

func (l layer) ref(path fieldpath.Path) ValueRef {
	ref := ValueRef{Path: path, Flag: l.Flag}
	if l.Locate != nil {
		ref.Origin = l.Locate(path)
	}
	value, _ := path.Get(l.values)
	text, isText := value.(string)
	// Helm cuts an assignment at commas, and takes braces for a flat list.
	if slices.Equal(path, l.target) && (!isText || strings.HasPrefix(l.text, text)) {
		ref.Meant, ref.RepeatsKey = structured(path, l.text)
	}
	if ref.Meant == nil {
		ref.Meant, ref.RepeatsKey = structured(path, text)
	}
	return ref
}

// structured reads text as the YAML or JSON of a list or a map.
func structured(path fieldpath.Path, text string) (meant any, repeatsKey bool) {
	const longest = 64 << 10
	if len(path) == 0 || len(text) > longest || !strings.ContainsAny(text, ":[-") || manifest.Check([]byte(text)) != nil {
		return nil, false
	}
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil || utiljson.Unmarshal(data, &meant) != nil || !isStructured(meant) {
		return nil, false
	}
	if fields, _ := meant.(map[string]any); len(fields) == 1 && isStructured(fields[path[len(path)-1].Key]) {
		return fields[path[len(path)-1].Key], true
	}
	return meant, false
}

func isStructured(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}

// Finding reports what is wrong with the value. The violation's Detail completes a
// sentence about it, as that of result.Mistyped does.
func (ref ValueRef) Finding(v result.Violation) result.Finding {
	if v.Actual == string(result.TypeArray) && v.Bound == string(result.TypeObject) && ref.Flag != "" && ref.Meant != nil {
		// Helm took the braces of the user's JSON for a list of its own.
		v = result.Mistyped(result.TypeString, result.TypeObject)
	}
	v.Container, v.Field, v.Path = "", ref.Path.String(), ""
	problem := v.Detail
	f := result.Finding{Stage: result.StageValues, Severity: result.Error, Origin: ref.Origin, Path: v.Field, Violations: []result.Violation{v}}
	switch {
	case ref.Default:
		f.Message = fmt.Sprintf("the chart's default value %s %s", ref.Path, problem)
	case ref.Flag != "":
		f.Message = fmt.Sprintf("%s %s %s", ref.Flag, ref.Path, problem)
	default:
		f.Message = fmt.Sprintf("value %s %s", ref.Path, problem)
	}
	if ref.RepeatsKey {
		f.Message += fmt.Sprintf(", and repeats its own key %q inside", ref.Path[len(ref.Path)-1].Key)
	}
	switch {
	case ref.Meant == nil:
	case !isStructured(ref.Meant):
		f.Hint = "put it in quotes"
	case ref.Flag == "":
		f.Hint = "write it as YAML, without quotes or a | before it"
	case strings.HasPrefix(ref.Flag, "--"):
		f.Hint = ref.Flag + " does not read YAML or JSON; use --set-json or a values file"
	default:
		f.Hint = "a " + ref.Flag + " is not read as YAML or JSON; move it into the structured values"
	}
	return f
}

// eachValue visits every value below root, parents first, in a stable order.
func eachValue(root any, visit func(fieldpath.Path, any)) {
	fieldpath.Walk(nil, root, func(at fieldpath.Path, value any) {
		if len(at) > 0 {
			visit(at, value)
		}
	})
}

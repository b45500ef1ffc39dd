package helm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/secret"
)

// Values gathers a user's values from the lowest precedence to the highest, and
// remembers who gave each. The zero value holds none.
type Values struct {
	merged map[string]any
	layers []layer
	// unreadable are assignments that Helm's parser refuses.
	unreadable []Dropped
	// forHelm3 is set once Helm 3 would have read a file differently.
	forHelm3 *Values
	// notForHelm4 are warnings about the files that only Helm 3 can read.
	notForHelm4 []result.Finding
}

// as returns the values as one version of Helm reads them.
func (v *Values) as(major Major) *Values {
	if major == Helm3 && v.forHelm3 != nil {
		return v.forHelm3
	}
	return v
}

// ValueSource is where some values are given.
type ValueSource struct {
	// Flag names an assignment as the user knows it: "--set" or "parameter". It
	// is empty for structured values.
	Flag string
	// Locate finds one value's line. It is nil for the command line.
	Locate func(fieldpath.Path) result.Origin
}

// At is the source of values that are all given on one line.
func At(flag string, origin result.Origin) ValueSource {
	return ValueSource{Flag: flag, Locate: func(fieldpath.Path) result.Origin { return origin }}
}

type layer struct {
	ValueSource
	values map[string]any
	// text is what an assignment of one value has after its equals sign, and
	// target is what it has before.
	text   string
	target fieldpath.Path
}

// Merge adds structured values. Maps merge, and anything else replaces.
func (v *Values) Merge(values map[string]any, from ValueSource) {
	if v.forHelm3 != nil {
		v.forHelm3.add(values, from)
	}
	v.add(values, from)
}

func (v *Values) add(values map[string]any, from ValueSource) {
	v.merged = loader.MergeMaps(v.merged, values)
	v.layers = append(v.layers, layer{ValueSource: from, values: values})
}

// Merged returns the values so far, which must not be changed.
func (v *Values) Merged() map[string]any { return v.merged }

// Floats returns values with every number a float, as in a values file. Templates
// can tell the difference.
func Floats(values map[string]any) (map[string]any, error) {
	var out map[string]any
	data, err := json.Marshal(values)
	if err == nil {
		err = json.Unmarshal(data, &out)
	}
	return out, err
}

// MergeFile adds a values file.
func (v *Values) MergeFile(path string, data []byte) error {
	values, err := ParseValues(data)
	if err != nil {
		return fmt.Errorf("read values %q: %w", path, err)
	}
	line := manifest.Lines(data)
	from := ValueSource{Locate: func(at fieldpath.Path) result.Origin { return result.Origin{File: path, Line: line(at)} }}
	if !utf8.Valid(data) {
		if _, err := loader.LoadValues(bytes.NewReader(data)); err != nil {
			v.notForHelm4 = append(v.notForHelm4, result.Finding{
				Stage: result.StageValues, Severity: result.Warning, Origin: result.Origin{File: path, Line: 1},
				Message: fmt.Sprintf("Helm 4 cannot read %s, which is not UTF-8: %v", path, err),
				Hint:    "save it as UTF-8; Windows PowerShell writes UTF-16 unless told otherwise",
			})
		}
	}
	first, ok := firstOfSeveralDocuments(data)
	if !ok || reflect.DeepEqual(first, values) {
		v.Merge(values, from)
		return nil
	}
	if v.forHelm3 == nil {
		v.forHelm3 = &Values{merged: v.merged, layers: slices.Clone(v.layers), unreadable: slices.Clone(v.unreadable)}
	}
	v.forHelm3.add(first, from)
	v.add(values, from)
	return nil
}

// ParseValues reads YAML as Helm reads a values file.
func ParseValues(data []byte) (map[string]any, error) {
	text, err := manifest.Text(data)
	if err != nil {
		return nil, err
	}
	if err := manifest.Check(text); err != nil {
		return nil, err
	}
	values, err := loader.LoadValues(bytes.NewReader(text))
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("it holds a YAML %s where a map of values is needed", wrong.Value)
	}
	return values, err
}

// Parser applies an assignment in one of Helm's syntaxes to values.
type Parser func(assignment string, into map[string]any) error

// SetJSON is the Parser of --set-json, which takes a whole object as well.
func SetJSON(assignment string, into map[string]any) error {
	if !strings.HasPrefix(strings.TrimSpace(assignment), "{") {
		return strvals.ParseJSON(assignment, into)
	}
	var values map[string]any
	if err := json.Unmarshal([]byte(assignment), &values); err != nil {
		return err
	}
	for key, value := range loader.MergeMaps(into, values) {
		into[key] = value
	}
	return nil
}

// SetFile returns the Parser of --set-file.
func SetFile(read func(path string) ([]byte, error)) Parser {
	return func(assignment string, into map[string]any) error {
		return strvals.ParseIntoFile(assignment, into, func(path []rune) (any, error) {
			data, err := read(string(path))
			return string(data), err
		})
	}
}

// Set adds an assignment such as "a.b=1". One that cannot be parsed because its
// value is written as YAML or JSON is kept to be reported, and is no error.
func (v *Values) Set(parse Parser, assignment string, from ValueSource) error {
	if v.forHelm3 != nil {
		if err := v.forHelm3.Set(parse, assignment, from); err != nil {
			return err
		}
	}
	name, text, _ := strings.Cut(assignment, "=")
	l := layer{ValueSource: from, values: map[string]any{}, text: strings.ReplaceAll(text, `\,`, ","), target: Target(name)}
	merged, _ := deepCopy(v.merged).(map[string]any)
	_ = parse(assignment, l.values) // Helm's verdict is that on all the values
	err := parse(assignment, merged)
	if err == nil {
		v.merged, v.layers = merged, append(v.layers, l)
		return nil
	}
	ref := l.ref(l.target)
	if ref.Meant == nil {
		if namesSecret(l.target) {
			err = secret.Conceal(err, strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",.=[", r) }))
		}
		return fmt.Errorf("failed parsing %s data for %q: %w", from.Flag, name, err)
	}
	v.unreadable = append(v.unreadable, Dropped{ValueRef: ref, Violation: result.Mistyped(result.TypeString, result.TypeOf(ref.Meant))})
	return nil
}

// Refuse records an assignment that its route would not accept. The release is
// rendered without it.
func (v *Values) Refuse(ref ValueRef, violation result.Violation) {
	if v.forHelm3 != nil {
		v.forHelm3.Refuse(ref, violation)
	}
	v.unreadable = append(v.unreadable, Dropped{ValueRef: ref, Violation: violation})
}

// Target is the path that a name in Helm's --set syntax assigns to, or nil when
// it is no such name.
func Target(name string) fieldpath.Path {
	values := map[string]any{}
	if strvals.ParseIntoString(name+"=x", values) != nil {
		return nil
	}
	var target fieldpath.Path
	eachValue(values, func(path fieldpath.Path, value any) {
		if value == "x" {
			target = path
		}
	})
	return target
}

// Overriding returns the highest assignment that would win over a value at path
// among the structured values.
func (r *Release) Overriding(path fieldpath.Path) (ValueRef, bool) {
	for _, l := range slices.Backward(r.given.layers) {
		if l.Flag != "" && overlaps(l.values, path) {
			return l.ref(path), true
		}
	}
	for _, dropped := range r.given.unreadable {
		if path.HasPrefix(dropped.Path) {
			return dropped.ValueRef, true
		}
	}
	return ValueRef{}, false
}

// overlaps reports whether values hold path, or hold above it something that a
// map does not merge with.
func overlaps(values map[string]any, path fieldpath.Path) bool {
	var node any = values
	for _, step := range path {
		fields, isMap := node.(map[string]any)
		if !isMap {
			return true
		}
		var ok bool
		if node, ok = fields[step.Key]; !ok {
			return false
		}
	}
	return true
}

func deepCopy(value any) any {
	switch value := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(value))
		for key, child := range value {
			out[key] = deepCopy(child)
		}
		return out
	case []any:
		out := make([]any, len(value))
		for i, child := range value {
			out[i] = deepCopy(child)
		}
		return out
	}
	return value
}

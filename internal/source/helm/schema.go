package helm

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/fieldpath"
)

const schemaURL = "file:///values.schema.json"

// SchemaError is values that a chart's schema refuses. Its text is Helm's.
type SchemaError struct {
	// Required are the values that are absent although the schema demands them.
	Required []Required
	text     string
}

// Required is an entry of a schema's "required" list.
type Required struct {
	// Value is the absent value.
	Value fieldpath.Path
	// File is the schema, and Pointer the JSON pointer of the list in it.
	File, Pointer string
}

func (e *SchemaError) Error() string {
	return "values don't meet the specifications of the schema(s) in the following chart(s):\n" + strings.TrimSpace(e.text)
}

type schema struct {
	compiled *jsonschema.Schema
	// unchecked are the other documents that the schema refers to.
	unchecked []string
}

// compileSchema does what Helm does, but first takes out each reference to
// another document, which Helm would read from the network or the disk.
func compileSchema(data []byte) (*schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	s := &schema{unchecked: cutReferences(document)}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(anything{})
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	s.compiled, err = compiler.Compile(schemaURL)
	return s, err
}

func hasSchema(chart *chartv2.Chart) bool {
	return chart.Schema != nil || slices.ContainsFunc(chart.Dependencies(), hasSchema)
}

// validate checks the effective values against the schemas of the chart and its
// subcharts. It returns what it had to assume.
func (c *Chart) validate(root *chartv2.Chart, effective, given map[string]any) ([]string, error) {
	var assumptions []string
	failure := &SchemaError{}
	var visit func(*chartv2.Chart, fieldpath.Path, map[string]any)
	visit = func(chart *chartv2.Chart, at fieldpath.Path, values map[string]any) {
		if chart.Schema != nil {
			s, err := c.schemas.Get(string(chart.Schema), func() (*schema, error) { return compileSchema(chart.Schema) })
			if err == nil {
				if len(s.unchecked) > 0 {
					assumptions = append(assumptions, fmt.Sprintf("the values schema of chart %s refers to %s; that part is not checked", chart.Name(), strings.Join(s.unchecked, ", ")))
				}
				err = s.compiled.Validate(values)
			}
			if err != nil {
				failure.add(err, chart.Name(), c.pathOf(chart.ChartFullPath()+"/values.schema.json"), at, effective)
			}
		}
		for _, sub := range chart.Dependencies() {
			if subValues, ok := values[sub.Name()].(map[string]any); ok {
				visit(sub, at.Key(sub.Name()), subValues)
			}
		}
	}
	visit(root, nil, effective)
	if failure.text == "" {
		return assumptions, nil
	}
	for _, entry := range failure.Required {
		if value, ok := entry.Value.Get(given); ok && value == nil {
			return nil, withHint(failure, fmt.Sprintf("null removes %s, which %s requires at %s; give it a value, or skip schema validation", entry.Value, entry.File, entry.Pointer))
		}
	}
	return nil, failure
}

func (e *SchemaError) add(err error, chart, file string, at fieldpath.Path, effective map[string]any) {
	var visit func(*jsonschema.ValidationError)
	visit = func(v *jsonschema.ValidationError) {
		// The validator walks Go maps.
		slices.SortStableFunc(v.Causes, func(a, b *jsonschema.ValidationError) int {
			return slices.Compare(a.InstanceLocation, b.InstanceLocation)
		})
		for _, cause := range v.Causes {
			visit(cause)
		}
		switch problem := v.ErrorKind.(type) {
		case *kind.AdditionalProperties:
			slices.Sort(problem.Properties)
		case *kind.Required:
			_, pointer, _ := strings.Cut(v.SchemaURL, "#")
			if plain, err := url.PathUnescape(pointer); err == nil {
				pointer = plain
			}
			for _, key := range problem.Missing {
				e.Required = append(e.Required, Required{descend(at, v.InstanceLocation, effective).Key(key), file, pointer + "/required"})
			}
		}
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		visit(invalid)
	}
	e.text += chart + ":\n" + strings.TrimPrefix(err.Error(), "jsonschema validation failed with '"+schemaURL+"#'\n") + "\n"
}

// descend follows the tokens of a JSON pointer, which spells an index like a key.
func descend(at fieldpath.Path, tokens []string, root map[string]any) fieldpath.Path {
	for _, token := range tokens {
		parent, _ := at.Get(root)
		_, isList := parent.([]any)
		if index, err := strconv.Atoi(token); isList && err == nil {
			at = at.Index(index)
		} else {
			at = at.Key(token)
		}
	}
	return at
}

package helm

import (
	"slices"
	"strings"
)

const anythingURL = "urn:podtailor:anything"

// anything answers every URL with the schema that all values meet.
type anything struct{}

func (anything) Load(string) (any, error) { return map[string]any{}, nil }

var referenceKeys = []string{"$ref", "$dynamicRef"}

// cutReferences changes a schema so that it refers to no other document, and
// refuses no value that it might accept with them. It returns those documents.
func cutReferences(document any) []string {
	own := map[string]bool{"": true, "values.schema.json": true, schemaURL: true}
	eachSchema(document, func(fields map[string]any) {
		if id, ok := fields["$id"].(string); ok {
			own[strings.TrimSuffix(id, "#")] = true
		}
	})
	var others []string
	eachSchema(document, func(fields map[string]any) {
		for _, key := range referenceKeys {
			ref, _ := fields[key].(string)
			if other, _, _ := strings.Cut(ref, "#"); !own[other] {
				others, fields[key] = append(others, other), anythingURL
			}
		}
	})
	if len(others) > 0 {
		eachSchema(document, loosen)
	}
	return slices.Compact(slices.Sorted(slices.Values(others)))
}

// loosen takes out the keywords that turn on what a referenced schema refuses or
// names, since its stand-in does neither.
func loosen(fields map[string]any) {
	for keyword, turnsOn := range map[string]any{
		"not": fields["not"], "if": fields["if"], "maxContains": fields["contains"],
		"unevaluatedProperties": fields, "unevaluatedItems": fields,
	} {
		if fields[keyword] != nil && refers(turnsOn) {
			delete(fields, keyword)
		}
	}
	if refers(fields["oneOf"]) {
		if fields["anyOf"] == nil {
			fields["anyOf"] = fields["oneOf"]
		}
		delete(fields, "oneOf")
	}
}

func refers(schema any) (found bool) {
	eachSchema(schema, func(fields map[string]any) {
		found = found || slices.ContainsFunc(referenceKeys, func(key string) bool { return fields[key] != nil })
	})
	return found
}

// eachSchema visits a schema, or a list of them, and those within. It tells them
// from the values that a schema quotes, and keywords from the names of properties.
func eachSchema(node any, visit func(map[string]any)) {
	switch node := node.(type) {
	case []any:
		for _, element := range node {
			eachSchema(element, visit)
		}
	case map[string]any:
		visit(node)
		for keyword, child := range node {
			switch keyword {
			case "const", "enum", "default", "examples":
			case "properties", "patternProperties", "dependentSchemas", "dependencies", "definitions", "$defs":
				named, _ := child.(map[string]any)
				for _, schema := range named {
					eachSchema(schema, visit)
				}
			default:
				eachSchema(child, visit)
			}
		}
	}
}

package expr

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
)

// If is the key of a condition that keeps or drops the map that holds it.
const If = "$if"

// Render replaces every ${...} in decoded YAML. A text that is one expression
// takes that expression's type. Where it gives nothing, its key or element is
// left out, and a list that it gives inside a list is spliced in.
func (s *Scope) Render(template any) any {
	if s.left--; s.left < 0 {
		s.Fail(errBudget)
		return nil
	}
	switch t := template.(type) {
	case string:
		return s.interpolate(t)
	case []any:
		out := []any{}
		for _, element := range t {
			switch value := s.Render(element).(type) {
			case nil:
			case []any:
				out = append(out, value...)
			default:
				out = append(out, value)
			}
		}
		return out
	case map[string]any:
		if condition, ok := t[If]; ok && !s.True(fmt.Sprint(condition)) {
			return nil
		}
		out := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(t)) {
			if key == If {
				continue
			}
			if value := s.Render(t[key]); value != nil {
				out[s.Text(key)] = value
			}
		}
		return out
	}
	return template
}

// Text renders a template that must give text.
func (s *Scope) Text(template string) string {
	if value := s.interpolate(template); value != nil {
		return quantity.Text(value)
	}
	return ""
}

// Path renders and parses a path.
func (s *Scope) Path(template string) fieldpath.Path {
	p, err := fieldpath.Parse(s.Text(template))
	s.Fail(err)
	return p
}

// Paths renders a list of paths, of which an expression may give several.
func (s *Scope) Paths(templates []string) (paths []fieldpath.Path) {
	for _, template := range templates {
		for _, text := range s.List(s.Render([]any{template})) {
			p, err := fieldpath.Parse(quantity.Text(text))
			if s.Fail(err); len(p) > 0 {
				paths = append(paths, p)
			}
		}
	}
	return paths
}

// OneOf renders one of a few words. An empty template gives the first.
func (s *Scope) OneOf(template string, choices ...string) string {
	word := s.Text(cmp.Or(template, choices[0]))
	if !slices.Contains(choices, word) {
		s.Fail(fmt.Errorf("%q is not one of %s", word, strings.Join(choices, ", ")))
	}
	return word
}

// Map takes a rendered value for a map, and fails for any other but nil.
func (s *Scope) Map(value any) map[string]any { return as[map[string]any](s, value, "a map") }

// List is Map for a list.
func (s *Scope) List(value any) []any { return as[[]any](s, value, "a list") }

func as[T any](s *Scope, value any, needed string) T {
	typed, ok := value.(T)
	if !ok && value != nil {
		s.Fail(fmt.Errorf("found %s where %s is needed", manifest.Describe(value), needed))
	}
	return typed
}

func (s *Scope) interpolate(text string) any {
	parts, err := split(text)
	if err != nil {
		s.Fail(&Error{Source: text, Cause: err})
	}
	if len(parts) == 1 && parts[0].code {
		return s.Eval(parts[0].text)
	}
	var b strings.Builder
	for _, p := range parts {
		if !p.code {
			b.WriteString(p.text)
		} else if value := s.Eval(p.text); value != nil {
			b.WriteString(quantity.Text(value))
		}
	}
	return b.String()
}

type part struct {
	text string
	code bool
}

// split cuts a text into literals and expressions. $${ is a literal ${.
func split(text string) ([]part, error) {
	var parts []part
	for text != "" {
		before, rest, found := strings.Cut(text, "${")
		if literal, escaped := strings.CutSuffix(before, "$"); found && escaped {
			parts, text = append(parts, part{text: literal + "${"}), rest
			continue
		}
		if before != "" {
			parts = append(parts, part{text: before})
		}
		if !found {
			break
		}
		end := closingBrace(rest)
		if end < 0 {
			return nil, errors.New("${ is never closed")
		}
		parts, text = append(parts, part{text: rest[:end], code: true}), rest[end+1:]
	}
	return parts, nil
}

func closingBrace(code string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth == 0:
			return i
		case c == '}':
			depth--
		}
	}
	return -1
}

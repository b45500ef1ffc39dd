package learn

import (
	"fmt"
	"reflect"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// steps gathers what the entries of pods and inject have in common, as it is learnt.
type steps struct {
	*document
	sample
	variables            map[string]any
	containers, settings []any
	approximate, unknown []string
	notes                []any
	// passed holds, by the pod's list, the field of the resource whose containers go into it.
	passed map[string]fieldpath.Path
	// settingPath spells a path as a setting.
	settingPath func(fieldpath.Path) string
}

// template renders an account, and records the path as one that the producer reads.
func (st *steps) template(a account, name string) any {
	if a.path == nil {
		return a.fallback
	}
	source := st.use(a.path)
	if a.fallback == nil {
		return "${" + source + "}"
	}
	fallback := quantity.Text(a.fallback)
	if text, isText := a.fallback.(string); isText && !strings.Contains(text, "${") {
		fallback = quote(text)
	} else if isText || reflect.TypeOf(a.fallback).Kind() == reflect.Map || listAt(a.fallback) != nil {
		for fallback = "default" + strings.ToUpper(name[:1]) + name[1:]; st.variables[fallback] != nil && !reflect.DeepEqual(st.variables[fallback], a.fallback); {
			fallback += "2"
		}
		st.variables[fallback] = a.fallback
	}
	if a.merges {
		return fmt.Sprintf("${merge(%s, %s.orValue({}))}", fallback, source)
	}
	return fmt.Sprintf("${%s.orValue(%s)}", source, fallback)
}

// use returns the expression for a path, and records that the producer reads it.
func (st *steps) use(at fieldpath.Path) string {
	st.used[st.pattern(at)] = true
	return expression(at)
}

// pattern spells a path as the evidence does.
func (st *steps) pattern(at fieldpath.Path) string {
	switch {
	case at[0].Key == "item":
		return st.examples[0].element.list.String() + "[]" + strings.TrimPrefix(at.String(), "item")
	case len(at) == 4 && at[1].Key == "metadata":
		return at[3].Key
	}
	return at[1:].String()
}

// unknownWhen marks a path of the pod as unknown under a condition.
func (st *steps) unknownWhen(condition, path string) {
	inCEL := strings.NewReplacer("${", "' + ", "}", " + '").Replace("'" + path + "'")
	st.unknown = append(st.unknown, fmt.Sprintf("${%s ? %s : ''}", condition, inCEL))
}

func (st *steps) setting(field string, a account) fields {
	setting := fields{{"field", field}, {"path", st.settingPath(a.path)}}
	if a.merges {
		setting.add("merge", format.ByKey)
	}
	return setting
}

func (st *steps) assume(message string) {
	st.notes = append(st.notes, fields{{"severity", format.Assumption}, {"message", message}})
}

func newSteps(d *document, s sample) *steps {
	element := s.examples[0].element
	return &steps{document: d, sample: s, variables: map[string]any{}, passed: map[string]fieldpath.Path{}, settingPath: func(at fieldpath.Path) string {
		if at[0].Key == "object" {
			return at[1:].String()
		}
		item := `[name="${item.name}"]`
		if element.key != "name" {
			item = "[${item.index}]"
		}
		return element.list.String() + item + strings.TrimPrefix(at.String(), "item")
	}}
}

// finish adds what has been gathered to an entry.
func (st *steps) finish(entry fields) fields {
	entry.add("containers", st.containers)
	entry.add("settings", st.settings)
	entry.add("variables", st.variables)
	entry.add("approximate", st.approximate)
	entry.add("unknown", result.Distinct(st.unknown))
	entry.add("notes", st.notes)
	return entry
}

package learn

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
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
	// doubts holds the paths that are unknown under each of the conditions.
	doubts     map[string][]string
	conditions []string
	// read holds the fields that this entry accounts for.
	read map[string]bool
	// unsettled says that nothing tells which examples have some container.
	unsettled bool
	// placed holds the paths of the containers that the program adds.
	placed []string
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
		fallback = st.define("default"+strings.ToUpper(name[:1])+name[1:], a.fallback)
	}
	if a.merges {
		return fmt.Sprintf("${merge(%s, %s.orValue({}))}", fallback, source)
	}
	return fmt.Sprintf("${%s.orValue(%s)}", source, fallback)
}

// define makes a variable, and returns its name.
func (st *steps) define(name string, value any) string {
	free := name
	for i := 2; st.variables[free] != nil && !reflect.DeepEqual(st.variables[free], value); i++ {
		free = fmt.Sprint(name, i)
	}
	st.variables[free] = value
	return free
}

// use returns the expression for a path, and records that the producer reads it.
func (st *steps) use(at fieldpath.Path) string {
	st.used[st.pattern(at)], st.read[at.String()] = at, true
	return st.expression(at)
}

var notInAName = regexp.MustCompile(`\W`)

// expression reads a path in CEL. An element that must be looked up by its name gets a variable.
func (st *steps) expression(at fieldpath.Path) string {
	i := slices.IndexFunc(at, func(step fieldpath.Step) bool { return step.Kind == fieldpath.ByName })
	if i < 0 {
		return expression(at)
	}
	name := st.define("own_"+notInAName.ReplaceAllString(at[i].Key, "_"), "${"+expression(at[:i+1])+".orValue({})}")
	return expression(fieldpath.Keys(name).Join(at[i+1:]))
}

// pattern spells a path as the evidence does.
func (st *steps) pattern(at fieldpath.Path) string {
	switch {
	case at[0].Key == "item":
		return st.examples[0].element.list.String() + "[]" + strings.TrimPrefix(at.String(), "item")
	case len(at) == 4 && at[1].Key == "metadata" && IsWorkload(st.examples[0].owner):
		return at[3].Key
	case len(at) > 2 && strings.HasSuffix(strings.ToLower(at[len(at)-2].Key), "annotations"):
		return at[1:len(at)-1].String() + "." + at[len(at)-1].Key
	}
	return at[1:].String()
}

// firstContainer is the path of a container that every pod has.
const firstContainer = `spec.containers[name="${pod.spec.containers[0].name}"]`

const always = "true"

// unknownWhen marks paths of the pod as unknown under a condition.
func (st *steps) unknownWhen(condition string, paths ...string) {
	if condition == always {
		st.unknown = append(st.unknown, paths...)
		return
	}
	if st.doubts[condition] == nil {
		st.conditions = append(st.conditions, condition)
	}
	st.doubts[condition] = append(st.doubts[condition], paths...)
}

// anySet is the condition that the resource sets any of some fields.
func (st *steps) anySet(paths ...fieldpath.Path) string {
	var tests []string
	for _, at := range paths {
		tests = append(tests, st.expression(at)+".hasValue()")
	}
	return strings.Join(tests, " || ")
}

// mayBeAbsent keeps rules from a firm answer on a container that may not be there.
func (st *steps) mayBeAbsent(condition, container string) {
	st.unknownWhen(condition, container+".resources", container+".securityContext")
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
	return &steps{document: d, sample: s, variables: map[string]any{}, doubts: map[string][]string{}, read: map[string]bool{}, passed: map[string]fieldpath.Path{}, settingPath: func(at fieldpath.Path) string {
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
	for _, condition := range st.conditions {
		paths := strings.NewReplacer("${", "' + ", "}", " + '").Replace("['" + strings.Join(result.Distinct(st.doubts[condition]), "', '") + "']")
		st.unknown = append(st.unknown, fmt.Sprintf("${%s ? %s : []}", condition, paths))
	}
	entry.add("containers", st.containers)
	entry.add("settings", st.settings)
	entry.add("variables", st.variables)
	entry.add("approximate", st.approximate)
	entry.add("unknown", result.Distinct(st.unknown))
	entry.add("notes", st.notes)
	return entry
}

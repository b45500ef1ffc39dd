package learn

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

const ownersName = "${object.metadata.name}"

// occurrences lists where a name stands in a text, between dashes or dots.
func occurrences(text, name string) (starts []int) {
	apart := func(i int) bool { return i < 0 || i >= len(text) || strings.ContainsRune("-._/", rune(text[i])) }
	for i := 0; name != "" && i+len(name) <= len(text); i++ {
		if strings.HasPrefix(text[i:], name) && apart(i-1) && apart(i+len(name)) {
			starts = append(starts, i)
		}
	}
	return starts
}

// readings lists the templates that would give a name in this example. A name that
// is no more than the owner's may well be a constant.
func (e *example) readings(name string) (templates []string) {
	name = literal(name)
	for _, i := range occurrences(name, e.owner.GetName()) {
		templates = append(templates, name[:i]+ownersName+name[i+len(e.owner.GetName()):])
	}
	return append(templates, name)
}

// commonReading returns a function that gives, for a name in an example, the
// template which most owners agree on.
func commonReading(examples []*example, namesIn func(*example) []string) func(*example, string) string {
	owners := map[string]sets.Set[string]{}
	for _, e := range examples {
		for _, name := range namesIn(e) {
			for _, template := range e.readings(name) {
				if owners[template] == nil {
					owners[template] = sets.New[string]()
				}
				owners[template].Insert(e.owner.GetName())
			}
		}
	}
	return func(e *example, name string) string {
		return slices.MaxFunc(e.readings(name), func(a, b string) int { return len(owners[a]) - len(owners[b]) })
	}
}

// generated matches an ordinal, a hash, or the suffix that a server adds to a name.
var generated = regexp.MustCompile(`^(\d+|[bcdfghjklmnpqrstvwxz2-9]{5}|[bcdfghjklmnpqrstvwxz2-9]{8,10}|[0-9a-f]{8,})$`)

// stableName is the example's name without what differs between its replicas.
func (e *example) stableName() string {
	own := slices.Concat(strings.Split(e.owner.GetName(), "-"), strings.Split(e.element.name, "-"))
	parts := strings.Split(e.name, "-")
	for _, word := range own { // each of the owner's words stays once
		if i := slices.Index(parts, word); i >= 0 {
			parts[i] += " "
		}
	}
	return strings.ReplaceAll(strings.Join(slices.DeleteFunc(parts, generated.MatchString), "-"), " ", "")
}

// general turns a value of the example's pod into a template, with its owner's names as expressions.
func (e *example) general(value any) any {
	return mapText(value, func(text string) string {
		text = literal(text)
		if text == e.owner.GetNamespace() && text != e.owner.GetName() && text != "default" {
			return "${object.metadata.namespace}"
		}
		return e.withItem(e.readings(strings.ReplaceAll(text, "$${", "${"))[0])
	})
}

// withItem makes the name of the example's element an expression.
func (e *example) withItem(template string) string {
	starts := occurrences(strings.Replace(template, ownersName, strings.Repeat("?", len(ownersName)), 1), e.element.name)
	if len(starts) == 0 {
		return template
	}
	i := starts[len(starts)-1]
	return template[:i] + "${item" + selector(e.element.key, "") + "}" + template[i+len(e.element.name):]
}

// literal keeps a text from being read as an expression.
func literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }

func mapText(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		out := make([]any, len(v))
		for i, element := range v {
			out[i] = mapText(element, change)
		}
		return out
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, element := range v {
			out[literal(key)] = mapText(element, change)
		}
		return out
	}
	return value
}

var wordBreak = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)

// likeness counts the words that a path or key shares with a name.
func likeness(path, name string) (shared int) {
	path = strings.ToLower(path)
	for _, word := range wordBreak.FindAllString(strings.ReplaceAll(name, ownersName, ""), -1) {
		if word = strings.ToLower(word); len(word) > 2 && word != "item" && word != "name" && strings.Contains(path, word) {
			shared++
		}
	}
	return shared
}

package setting

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/setting/names"
)

// shape is what a candidate is assumed to hold, which decides its marker.
type shape int

const (
	aScalar shape = iota
	aMap
	aList
	// aWordList is a list of strings, such as flags.
	aWordList
	// someResources has requests and limits, and someQuantities is one of the two.
	someResources
	someQuantities
)

// candidate is a value to put a marker in.
type candidate struct {
	path  fieldpath.Path
	shape shape
	// asText says that the chart wants the value as YAML in a string.
	asText bool
}

func (c candidate) key() string { return string(rune('0'+c.shape)) + c.path.String() }

// topic is the field of a pod, or of any other object, that a place lies in.
type topic string

const resources topic = "resources"

// shapes are those of the topics that are Kubernetes' own.
var shapes = map[topic]shape{
	resources: someResources, "tolerations": aList, "nodeSelector": aMap, "affinity": aMap,
	"annotations": aMap, "labels": aMap, "env": aList, "args": aWordList,
	"securityContext": aMap, "imagePullSecrets": aList,
}

var (
	memWord = regexp.MustCompile(`(?i:memory)|(^|[^A-Za-z])mem([^a-z]|$)|Mem([^a-z]|$)|(^|_)MEM(_|$)`)
	// quantityEnds tell maxCpu and cpuLimit from CPUThrottlingHigh.
	quantityEnds = strings.Fields("cpu mem memory storage request requests limit limits req lim min max")
	halves       = []string{"limits", "requests"}
)

// namesQuantity is asked of every key of a chart, so the pattern comes last.
func namesQuantity(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(lower, "cpu") || strings.HasSuffix(lower, "storage") || strings.Contains(lower, "mem") && memWord.MatchString(text)
}

// endsIn reports whether the key ends in one of the words, in any case.
func endsIn(key string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(key[max(0, len(key)-len(word)):], word) })
}

// topicsOf names what a value that controls a place may be named after.
func topicsOf(at location, value any) []topic {
	if text, _ := value.(string); isImage(at.path, text) {
		return []topic{images}
	} else if namesQuantity(text + " " + at.path.String()) {
		return []topic{resources, fieldOf(at.path)}
	}
	return []topic{fieldOf(at.path)}
}

// fieldOf is the innermost known field on a path, or else its last key.
func fieldOf(path fieldpath.Path) topic {
	var last topic
	for _, step := range slices.Backward(path) {
		if step.Kind != fieldpath.ByKey {
			continue
		}
		if _, known := shapes[topic(step.Key)]; known {
			return topic(step.Key)
		}
		last = cmp.Or(last, topic(step.Key))
	}
	return last
}

// namedIn reports whether a word of the key starts with the topic, as in
// extraArgs but not in target.
func (t topic) namedIn(key string) bool {
	i := strings.LastIndex(strings.ToLower(key), strings.ToLower(strings.TrimSuffix(string(t), "s")))
	return i == 0 || i > 0 && i < len(key) && (!unicode.IsLetter(rune(key[i-1])) || unicode.IsUpper(rune(key[i])))
}

// named lists the values that are named after one of the topics, or that a
// template writes under one.
func (v *values) named(topics []topic, uses uses, documented []names.Name) []candidate {
	var out []candidate
	for name := range v.all(uses.all, documented) {
		current := v.at(name.Path)
		for _, t := range topics {
			if s, ok := t.shapeOf(name, current); ok && v.settable(name.Path) {
				out = append(out, v.candidate(name.Path, s, uses))
			}
		}
	}
	return out
}

func (v *values) candidate(path fieldpath.Path, s shape, uses uses) candidate {
	current := v.at(path)
	_, isText := current.(string)
	return candidate{path, s, s != aScalar && (isText || isHollow(current)) && uses.form(path) == names.Text}
}

// all visits the values that exist, then those that are mentioned.
func (v *values) all(mentioned ...[]names.Name) iter.Seq[names.Name] {
	return func(yield func(names.Name) bool) {
		for _, list := range append([][]names.Name{v.existing}, mentioned...) {
			for _, name := range list {
				if !yield(name) {
					return
				}
			}
		}
	}
}

// shapeOf says whether a value may hold the topic or a part of it, and how.
func (t topic) shapeOf(name names.Name, current any) (shape, bool) {
	key := name.Path[len(name.Path)-1].Key
	if t == resources {
		return resourceShape(name, current)
	}
	if t == images {
		return aScalar, mayBeginImage(name.Path, current) && (current != nil || name.Form < names.Structured)
	}
	if !t.namedIn(key) && !strings.EqualFold(name.Under, string(t)) {
		return 0, false
	}
	s, known := shapes[t]
	switch current.(type) {
	case map[string]any:
		return aMap, true
	case []any:
		if s == aWordList {
			return s, true
		}
		return aList, true
	case bool:
		return 0, false
	}
	switch {
	case !known && name.Form >= names.Text:
		return aMap, true
	case !known:
		return aScalar, true
	}
	// A key that only starts with the topic, such as affinityPreset, holds a word.
	whole := endsIn(key, string(t)) || name.Form >= names.Text
	return s, whole && (current == nil || current == "" || name.Form == names.Text)
}

func resourceShape(name names.Name, current any) (shape, bool) {
	key, parent := name.Path[len(name.Path)-1].Key, ""
	if len(name.Path) > 1 {
		parent = name.Path[len(name.Path)-2].Key
	}
	fields, isMap := current.(map[string]any)
	isEmpty := current == nil || current == ""
	if !isMap && (namesQuantity(key) || namesQuantity(parent) || namesQuantity(name.Under)) {
		_, err := quantity.Parse(current)
		return aScalar, err == nil || isEmpty && name.Form < names.Text && (endsIn(key, quantityEnds...) || endsIn(name.Under, quantityEnds...))
	}
	_, isText := current.(string)
	if !isMap && !isEmpty && (key != "resources" || !isHollow(current)) && (!isText || name.Form != names.Text) {
		return 0, false
	}
	switch {
	case endsIn(key, halves...) || endsIn(name.Under, halves...):
		return someQuantities, true
	case name.Under == "resources" && name.Form >= names.Text, fields["limits"] != nil, fields["requests"] != nil:
		return someResources, true
	case resources.namedIn(key):
		return someResources, isMap || endsIn(key, "resources") || name.Form >= names.Text
	}
	// One map for each component, as in resources.operator.
	return someResources, parent == "resources" && key != "claims" && (isMap || name.Form >= names.Text)
}

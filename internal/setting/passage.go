package setting

import (
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/setting/names"
)

// passageEnds are how the names of values end that charts merge into their output.
var passageEnds = strings.Fields("merge override overrides overlay patch spec template container containers sidecar sidecars additionalConfig extraConfig")

// passages lists the maps and lists that may be passed whole to somewhere above
// one of the places, so that what is written inside them arrives there.
func (v *values) passages(places []location, files []string, uses uses) []candidate {
	// steps holds the keys on the way to the places, and whether each is a list.
	steps := map[string]bool{}
	for _, at := range places {
		for i, step := range at.path {
			if step.Kind == fieldpath.ByKey {
				steps[strings.ToLower(step.Key)] = i+1 < len(at.path) && at.path[i+1].Kind != fieldpath.ByKey
			}
		}
	}
	var out []candidate
	for name := range v.all(uses.all) {
		last := name.Path[len(name.Path)-1]
		isList, onTheWay := steps[strings.ToLower(name.Under)]
		if !onTheWay || name.Form < names.Text {
			isList, onTheWay = steps[strings.ToLower(last.Key)]
		}
		// A plural is a collection of things rather than a part of one.
		isPlural := strings.HasSuffix(last.Key, "s")
		spliced := name.Under == "" && name.Form == names.Structured && !isPlural
		likely := onTheWay || endsIn(last.Key, passageEnds...)
		switch current := v.at(name.Path).(type) {
		case map[string]any:
			// An element with an image is a container.
			if likely || spliced && len(current) == 0 || last.Kind != fieldpath.ByKey && current["image"] != nil {
				out = append(out, v.candidate(name.Path, aMap, uses))
			}
		case []any:
			if isList {
				out = append(out, v.candidate(name.Path, aList, uses))
			}
		case nil:
			// Nothing tells the type of a value that is not there, but how it is used.
			if s := aMap; likely && uses.form(name.Path) >= names.Text && v.settable(name.Path) && (isList || !isPlural) {
				if isList {
					s = aList
				}
				out = append(out, v.candidate(name.Path, s, uses))
			}
		}
	}
	return slices.DeleteFunc(out, func(c candidate) bool { return uses.onlyOutside(files, c.path) })
}

// merged lists where a component without a value for its resources may take
// them: in an empty map that is merged into it. Trying those at once saves the
// renders that would find the map, and then prove the field.
func (v *values) merged() []candidate {
	var out []candidate
	for _, name := range v.existing {
		parent, key := name.Path[:len(name.Path)-1], name.Path[len(name.Path)-1].Key
		if !endsIn(key, "merge") {
			continue
		}
		if fields, isMap := v.at(name.Path).(map[string]any); isMap && len(fields) == 0 && v.at(parent.Key(string(resources))) == nil {
			out = append(out, candidate{path: name.Path.Key(string(resources)), shape: someResources})
		}
	}
	return out
}

// namesakes lists the fields of the maps that are named after a place's container. A
// library chart may reach those by ways that no reading of its templates follows.
func (v *values) namesakes(places []location) []candidate {
	fields := map[string][]topic{}
	for _, at := range places {
		for i := 1; i+1 < len(at.path); i++ {
			field := topic(at.path[i+1].Key)
			if _, known := shapes[field]; known && at.path[i].Kind == fieldpath.ByName && !slices.Contains(fields[at.path[i].Key], field) {
				fields[at.path[i].Key] = append(fields[at.path[i].Key], field)
			}
		}
	}
	var out []candidate
	for _, name := range v.existing {
		n := len(name.Path)
		if _, isMap := v.at(name.Path).(map[string]any); !isMap || n < 2 || !endsIn(name.Path[n-2].Key, "containers") {
			continue
		}
		for _, field := range fields[name.Path[n-1].Key] {
			out = append(out, candidate{path: name.Path.Key(string(field)), shape: shapes[field]})
		}
	}
	return out
}

// maxLookalikes bounds the values tried for a common text such as "1".
const maxLookalikes = 32

// lookalikes lists the values that spell what is rendered at a place now, alone
// or as the end of a flag.
func (v *values) lookalikes(rendered any) []candidate {
	if rendered == nil || isStructured(rendered) {
		return nil
	}
	text := fmt.Sprint(rendered)
	_, ofFlag, _ := strings.Cut(text, "=")
	var out []candidate
	for _, name := range v.existing {
		switch value := v.at(name.Path).(type) {
		case string, float64, int64:
			if value != "" && slices.Contains([]string{text, ofFlag}, fmt.Sprint(value)) {
				out = append(out, candidate{path: name.Path})
			}
		}
	}
	return out[:min(len(out), maxLookalikes)]
}

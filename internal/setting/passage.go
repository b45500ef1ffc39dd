package setting

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/setting/names"
)

// passageWord matches the usual names of values that a chart merges into its
// output.
var passageWord = regexp.MustCompile(`(?i)(merge|overrides?|overlay|patch|spec|template|containers?|sidecars?|additionalConfig|extraConfig)$`)

// passages lists the maps and lists that may be passed whole to somewhere above
// one of the places, so that what is written inside them arrives there.
func (v *values) passages(places []place, files []string, mentioned []names.Name) []candidate {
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
	forms, elsewhere := formsOf(mentioned), readElsewhere(mentioned, files)
	for _, name := range v.all(mentioned) {
		if elsewhere[name.Path.String()] {
			continue
		}
		last := name.Path[len(name.Path)-1]
		isList, onTheWay := steps[strings.ToLower(name.Under)]
		if !onTheWay || name.Form < names.Text {
			isList, onTheWay = steps[strings.ToLower(last.Key)]
		}
		// A plural is a collection of things rather than a part of one.
		isPlural := strings.HasSuffix(last.Key, "s")
		spliced := name.Under == "" && name.Form == names.Structured && !isPlural
		likely := onTheWay || passageWord.MatchString(last.Key)
		switch current := v.at(name.Path).(type) {
		case map[string]any:
			// An element with an image is a container.
			if likely || spliced && len(current) == 0 || last.Kind != fieldpath.ByKey && current["image"] != nil {
				out = append(out, v.candidate(name.Path, aMap, forms))
			}
		case []any:
			if isList {
				out = append(out, v.candidate(name.Path, aList, forms))
			}
		case nil:
			// Nothing tells the type of a value that is not there, but how it is used.
			if s := aMap; likely && forms[name.Path.String()] >= names.Text && v.settable(name.Path) && (isList || !isPlural) {
				if isList {
					s = aList
				}
				out = append(out, v.candidate(name.Path, s, forms))
			}
		}
	}
	return out
}

// readElsewhere says of each value that templates read whether only other files
// do. Marking those would tell nothing, and might break the render.
func readElsewhere(mentioned []names.Name, files []string) map[string]bool {
	elsewhere := map[string]bool{}
	for _, name := range mentioned {
		key := name.Path.String()
		if soFar, seen := elsewhere[key]; soFar || !seen {
			elsewhere[key] = name.Template != "" && !slices.ContainsFunc(files, func(file string) bool {
				return strings.HasSuffix(filepath.ToSlash(file), name.Template)
			})
		}
	}
	return elsewhere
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
	for _, name := range v.all(nil) {
		switch value := v.at(name.Path).(type) {
		case string, float64, int64:
			if value != "" && slices.Contains([]string{text, ofFlag}, fmt.Sprint(value)) {
				out = append(out, candidate{path: name.Path})
			}
		}
	}
	return out[:min(len(out), maxLookalikes)]
}

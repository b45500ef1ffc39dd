package setting

import (
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/setting/names"
)

// uses are the places where templates read values.
type uses struct {
	// known is false where there are no templates to read.
	known bool
	all   []names.Name
	// byLast finds them by the last step of their paths.
	byLast map[fieldpath.Step][]*names.Name
}

func newUses(all []names.Name) uses {
	u := uses{true, all, map[fieldpath.Step][]*names.Name{}}
	for i, name := range all {
		last := name.Path[len(name.Path)-1]
		u.byLast[last] = append(u.byLast[last], &all[i])
	}
	return u
}

func (u uses) of(path fieldpath.Path) []*names.Name {
	var found []*names.Name
	for _, name := range u.byLast[path[len(path)-1]] {
		if slices.Equal(name.Path, path) {
			found = append(found, name)
		}
	}
	return found
}

// form is the most structured in which a template writes the value.
func (u uses) form(path fieldpath.Path) names.Form {
	form := names.Unwritten
	for _, name := range u.of(path) {
		form = max(form, name.Form)
	}
	return form
}

// onlyOutside reports whether templates read the value, but none of the files
// can. Marking it would tell nothing, and might break the render.
func (u uses) onlyOutside(files []string, path fieldpath.Path) bool {
	found := u.of(path)
	return len(found) > 0 && !slices.ContainsFunc(found, func(name *names.Name) bool {
		return slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(filepath.ToSlash(file), name.Template) })
	})
}

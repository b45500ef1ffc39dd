package setting

import (
	"context"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// maxSwitches bounds the renders that look for switches.
const maxSwitches = 24

var aboutHost = regexp.MustCompile(`(?i)host|privileg|root|capabilit`)

// Switch is a boolean value whose other state takes something out of an object.
type Switch struct {
	Value fieldpath.Path
	To    bool
	// Removes are indexes of the paths that were asked about.
	Removes []int
}

// Switches finds the boolean values that remove or change what an object has at
// some paths, and leave the object. It tries each that is named after access to the
// host, or after an element on one of the paths, such as a volume.
func (f *Finder) Switches(ctx context.Context, object *manifest.Object, paths []fieldpath.Path) (found []Switch) {
	v, err := f.values()
	index := f.index(object)
	if err != nil || index < 0 {
		return nil
	}
	tried := 0
	for _, name := range v.existing {
		state, isBool := v.at(name.Path).(bool)
		if !isBool || tried == maxSwitches || !aboutHost.MatchString(name.Path.String()) && !namesElement(name.Path, paths) {
			continue
		}
		tried++
		rendered, err := f.render(ctx, v.with(v.edits([]write{{path: name.Path, value: !state}})))
		twins, _ := pair(f.objects, rendered)
		if err != nil || twins[index] == nil {
			continue
		}
		flipped := Switch{Value: name.Path, To: !state}
		for i, path := range paths {
			was, _ := path.Get(f.objects[index].Object)
			if is, _ := path.Get(twins[index].Object); !reflect.DeepEqual(was, is) {
				flipped.Removes = append(flipped.Removes, i)
			}
		}
		if len(flipped.Removes) > 0 {
			found = append(found, flipped)
		}
	}
	return found
}

// namesElement reports whether the last keys of a value hold the name of the last
// list element on one of the paths.
func namesElement(value fieldpath.Path, paths []fieldpath.Path) bool {
	keys := strings.ToLower(value[max(len(value)-2, 0):].String())
	return slices.ContainsFunc(paths, func(path fieldpath.Path) bool {
		element := path[max(len(path)-2, 0)]
		return element.Kind == fieldpath.ByName && strings.Contains(keys, strings.ReplaceAll(element.Key, "-", ""))
	})
}

// Package settings knows where a producer's pods and containers are configured,
// and plans the writes that give them a wanted value.
package settings

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// The fields that callers name. Annotations lead to the settings of containers
// that are injected later.
var (
	Resources   = fieldpath.Keys("resources")
	Annotations = fieldpath.Keys("metadata", "annotations")
)

// Settings knows where the fields of a pod are set. Its methods take a container
// with a path within it, or no container and a path within the pod. The zero value
// knows nothing. It is safe for concurrent use.
type Settings struct {
	from       Source
	pod        map[string]any
	containers map[string]*resources
	fields     map[target]*layer
	copies     map[target]fieldpath.Path
}

// Location is a field of an object.
type Location struct {
	// Object is the owner or another known object. It is nil for the pod that
	// an injector changes, and Path then starts at the pod or its template.
	Object *manifest.Object
	Path   fieldpath.Path
}

// layers lists the settings of a field, strongest first. Without any, note says
// why, and known whether the producer speaks of the field at all.
func (s Settings) layers(container string, field fieldpath.Path) (settable []*layer, note string, known bool) {
	if r := s.containers[container]; r != nil && slices.Equal(field, Resources) {
		return r.settable(), r.note, true
	}
	l := s.field(container, field)
	if l == nil {
		return nil, "", false
	} else if len(l.stored) == 0 {
		return nil, l.note, true
	}
	return []*layer{l}, "", true
}

// Describe tells where a field is set, or that it cannot be. It returns nil for
// one that the producer says nothing about.
func (s Settings) Describe(container string, field fieldpath.Path) *result.Setting {
	settable, note, known := s.layers(container, field)
	if !known {
		return nil
	} else if len(settable) == 0 {
		return s.none(note)
	}
	return s.describe(settable[0])
}

// Locations lists everything that sets a field, strongest first.
func (s Settings) Locations(container string, field fieldpath.Path) []Location {
	var locations []Location
	settable, _, _ := s.layers(container, field)
	for _, l := range settable {
		for _, f := range l.stored {
			locations = append(locations, Location{Object: l.object, Path: f.path})
		}
	}
	return locations
}

// Defaults gives the resources that the producer gives a container when none of
// its settings is set.
func (s Settings) Defaults(container string) corev1.ResourceRequirements {
	r := s.containers[container]
	if r == nil {
		return corev1.ResourceRequirements{}
	}
	unset := map[*layer]any{}
	for _, l := range r.settable() {
		unset[l] = nil
	}
	var fields map[string]any
	err := s.from.Scope.Later(func() { fields, _ = r.resolve(unset).(map[string]any) })
	var defaults corev1.ResourceRequirements
	if err != nil || manifest.New(fields, result.Origin{}).Decode(&defaults) != nil {
		return corev1.ResourceRequirements{}
	}
	return defaults
}

// settable lists the layers that a user can write, strongest first.
func (s *resources) settable() []*layer {
	if s == nil {
		return nil
	}
	var out []*layer
	for _, l := range slices.Backward(s.layers) {
		if len(l.stored) > 0 {
			out = append(out, l)
		}
	}
	return out
}

func (s Settings) none(note string) *result.Setting {
	return &result.Setting{Route: result.RouteNone, Note: cmp.Or(note, s.from.Title+" has no setting for it")}
}

func (s Settings) describe(l *layer) *result.Setting {
	first := l.stored[0].path
	setting := &result.Setting{Route: result.RouteField, Path: first.String()}
	if first.HasPrefix(Annotations) {
		setting.Route = result.RouteAnnotation
	}
	var notes []string
	if l.object != nil {
		setting.File = l.object.Origin.File
	}
	if l.object != nil && l.object != s.from.Owner {
		notes = append(notes, "in "+l.object.Ref().String())
	}
	if names := l.storedNames(); len(names) > 0 {
		notes = append(notes, "with "+strings.Join(names, ", "))
	}
	if l.note != "" {
		notes = append(notes, l.note)
	}
	setting.Note = strings.Join(notes, "; ")
	return setting
}

// storedNames names what the first field's path leaves out.
func (l *layer) storedNames() []string {
	var names []string
	for i, s := range l.stored {
		switch {
		case s.prefix != "":
			names = append(names, strings.TrimSuffix(s.prefix, "="))
		case i > 0:
			// Only from where the paths part, since they are long.
			from := 0
			for from < min(len(s.path), len(l.stored[0].path))-1 && s.path[from] == l.stored[0].path[from] {
				from++
			}
			if rest := s.path[from:]; len(rest) == 1 && rest[0].Kind == fieldpath.ByKey {
				names = append(names, rest[0].Key)
			} else {
				names = append(names, rest.String())
			}
		}
	}
	// Among a pod's many annotations, the domain of the first goes without saying.
	if first := l.stored[0].path; len(names) > 2 && first.HasPrefix(Annotations) {
		domain, _, _ := strings.Cut(first[len(first)-1].Key, "/")
		for i := range names {
			names[i] = strings.TrimPrefix(names[i], domain+"/")
		}
	}
	return names
}

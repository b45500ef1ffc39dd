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

// Field is a part of a pod, other than resources, that may have a setting.
type Field string

// The fields. Annotations lead to the settings of containers injected later.
const (
	Tolerations  Field = "tolerations"
	NodeSelector Field = "nodeSelector"
	Affinity     Field = "affinity"
	Annotations  Field = "annotations"
)

// Settings knows where a pod's resources and placement are set. The zero value
// knows nothing. It is safe for concurrent use.
type Settings struct {
	from       Source
	containers map[string]*resources
	fields     map[Field]*layer
}

// Location is a field of an object.
type Location struct {
	// Object is the owner or another known object. It is nil for the pod that
	// an injector changes, and Path then starts at the pod or its template.
	Object *manifest.Object
	Path   fieldpath.Path
}

// Describe tells where a container's resources are set, or that they cannot
// be. It returns nil for a container that the producer says nothing about.
func (s Settings) Describe(container string) *result.Setting {
	r := s.containers[container]
	if r == nil {
		return nil
	}
	if settable := r.settable(); len(settable) > 0 {
		return s.describe(settable[0])
	}
	return s.none(r.note)
}

// DescribeField is Describe for a placement field.
func (s Settings) DescribeField(field Field) *result.Setting {
	switch l := s.fields[field]; {
	case l == nil:
		return nil
	case len(l.stored) == 0:
		return s.none(l.note)
	default:
		return s.describe(l)
	}
}

// Locations lists every field that sets a container's resources, strongest first.
func (s Settings) Locations(container string) []Location {
	var locations []Location
	for _, l := range s.containers[container].settable() {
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

// FieldLocation tells where a placement field, or the pod's annotations, are set.
func (s Settings) FieldLocation(field Field) (Location, bool) {
	l := s.fields[field]
	if l == nil || len(l.stored) == 0 {
		return Location{}, false
	}
	return Location{Object: l.object, Path: l.stored[0].path}, true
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
	if first.HasPrefix(fieldpath.Keys("metadata", "annotations")) {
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
	if first := l.stored[0].path; len(names) > 2 && first.HasPrefix(fieldpath.Keys("metadata", "annotations")) {
		domain, _, _ := strings.Cut(first[len(first)-1].Key, "/")
		for i := range names {
			names[i] = strings.TrimPrefix(names[i], domain+"/")
		}
	}
	return names
}

package producer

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

var placementFields = []Field{Tolerations, NodeSelector, Affinity}

// Settings knows where a pod's resources and placement are set. The zero value
// knows nothing. It is safe for concurrent use.
type Settings struct {
	run        *run
	containers map[string]*stack
	fields     map[Field]*layer
}

// Place is a field of an object.
type Place struct {
	// Object is the owner or another known object. It is nil for the pod that
	// an injector changes, and Path then starts at the pod or its template.
	Object *manifest.Object
	Path   fieldpath.Path
}

// Describe tells where a container's resources are set, or that they cannot
// be. It returns nil for a container that the producer says nothing about.
func (s Settings) Describe(container string) *result.Setting {
	stack := s.containers[container]
	if stack == nil {
		return nil
	}
	if settable := stack.settable(); len(settable) > 0 {
		return s.describe(settable[0])
	}
	return s.none(stack.note)
}

// DescribeField is Describe for a placement field.
func (s Settings) DescribeField(field Field) *result.Setting {
	switch l := s.fields[field]; {
	case l == nil:
		return nil
	case len(l.slots) == 0:
		return s.none(l.note)
	default:
		return s.describe(l)
	}
}

// Places lists every field that sets a container's resources, strongest first.
func (s Settings) Places(container string) []Place {
	var places []Place
	for _, l := range s.containers[container].settable() {
		for _, slot := range l.slots {
			places = append(places, Place{Object: l.object, Path: slot.path})
		}
	}
	return places
}

// Defaults gives the resources that the producer gives a container when none of
// its settings is set.
func (s Settings) Defaults(container string) corev1.ResourceRequirements {
	stack := s.containers[container]
	if stack == nil {
		return corev1.ResourceRequirements{}
	}
	s.run.planning.Lock()
	defer s.run.planning.Unlock()
	unset := map[*layer]any{}
	for _, l := range stack.settable() {
		unset[l] = nil
	}
	fields, _ := stack.resolve(unset).(map[string]any)
	var defaults corev1.ResourceRequirements
	if s.run.scope.Finish() != nil || manifest.New(fields, result.Origin{}).Decode(&defaults) != nil {
		return corev1.ResourceRequirements{}
	}
	return defaults
}

// FieldPlace tells where a placement field, or the pod's annotations, are set.
func (s Settings) FieldPlace(field Field) (Place, bool) {
	l := s.fields[field]
	if l == nil || len(l.slots) == 0 {
		return Place{}, false
	}
	return Place{Object: l.object, Path: l.slots[0].path}, true
}

// settable lists the layers that a user can write, strongest first.
func (s *stack) settable() []*layer {
	if s == nil {
		return nil
	}
	var out []*layer
	for _, l := range slices.Backward(s.layers) {
		if len(l.slots) > 0 {
			out = append(out, l)
		}
	}
	return out
}

func (s Settings) none(note string) *result.Setting {
	return &result.Setting{Route: result.RouteNone, Note: cmp.Or(note, s.run.Title+" has no setting for it")}
}

func (s Settings) describe(l *layer) *result.Setting {
	first := l.slots[0].path
	setting := &result.Setting{Route: result.RouteField, Path: first.String()}
	if first.HasPrefix(fieldpath.Keys("metadata", "annotations")) {
		setting.Route = result.RouteAnnotation
	}
	var notes []string
	if l.object != nil {
		setting.File = l.object.Origin.File
	}
	if l.object != nil && l.object != s.run.owner {
		notes = append(notes, "in "+l.object.Ref().String())
	}
	if names := l.slotNames(); len(names) > 0 {
		notes = append(notes, "with "+strings.Join(names, ", "))
	}
	if l.note != "" {
		notes = append(notes, l.note)
	}
	setting.Note = strings.Join(notes, "; ")
	return setting
}

// slotNames names what the first slot's path leaves out.
func (l *layer) slotNames() []string {
	var names []string
	for i, s := range l.slots {
		switch {
		case s.prefix != "":
			names = append(names, strings.TrimSuffix(s.prefix, "="))
		case i > 0:
			// Only from where the paths part, since they are long.
			from := 0
			for from < min(len(s.path), len(l.slots[0].path))-1 && s.path[from] == l.slots[0].path[from] {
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
	if first := l.slots[0].path; len(names) > 2 && first.HasPrefix(fieldpath.Keys("metadata", "annotations")) {
		domain, _, _ := strings.Cut(first[len(first)-1].Key, "/")
		for i := range names {
			names[i] = strings.TrimPrefix(names[i], domain+"/")
		}
	}
	return names
}

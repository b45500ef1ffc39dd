// Package spelling finds the slips that silently empty a rule or a GitOps object:
// an unknown field, a key at the wrong depth, a repeated key, and a misspelt kind
// or API group.
//
// The fields of a built-in kind come from its Go type. Those of a custom kind come
// from its CRD, or else from a table of the kinds that podtailor knows.
package spelling

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// maxSlips bounds the unknown fields that are reported for one object.
const maxSlips = 20

// Slip is one thing in an object that its author cannot have meant.
type Slip struct {
	Path    fieldpath.Path
	Origin  result.Origin
	Message string
	// Hint says what was probably meant, if anything is near.
	Hint string
	// Certain is false for a field that a newer version of a custom kind may know.
	Certain bool
}

// Err is the slip as an error in the file of an object.
func (s Slip) Err(o *manifest.Object) error {
	text := s.Message
	if s.Hint != "" {
		text += " (" + s.Hint + ")"
	}
	return fmt.Errorf("%s: %s: %s", s.Origin, o.Ref(), text)
}

// Finding is the slip as a warning about an object, or as an error.
func (s Slip) Finding(o *manifest.Object, isError bool) result.Finding {
	f := result.Finding{
		Stage: result.StageSource, Severity: result.Warning, Object: o.Ref(),
		Message: s.Message, Hint: s.Hint, Path: s.Path.String(), Origin: s.Origin,
	}
	if isError {
		f.Severity = result.Error
	}
	if !s.Certain && s.Hint == "" {
		f.Hint = "podtailor ignores it; only a newer version of " + o.GetKind() + " may have such a field"
	}
	return f
}

// Definitions are the objects that define custom kinds in a cluster.
type Definitions interface {
	CRD(kind schema.GroupKind) *manifest.Object
	OfKind(group, kind string) []*manifest.Object
}

// IsExported reports whether an object was read from a cluster. That accepted it,
// and may be newer than podtailor.
func IsExported(o *manifest.Object) bool {
	metadata, _ := o.Object["metadata"].(map[string]any)
	return metadata["uid"] != nil || metadata["resourceVersion"] != nil || metadata["creationTimestamp"] != nil || o.Origin == result.InCluster
}

// Repeats lists the keys that an object's own file gives twice.
func Repeats(o *manifest.Object) []Slip {
	var slips []Slip
	for _, r := range o.Repeats() {
		if r.Line == 0 {
			continue
		}
		// A baseline holds the message, so the lines, which move, are left to the hint.
		slips = append(slips, Slip{
			Path: r.Path, Origin: result.Origin{File: o.Origin.File, Line: r.Line}, Message: manifest.Repeat{Path: r.Path}.String(),
			Hint: fmt.Sprintf("the one on line %d replaces the one on line %d", r.Line, r.FirstLine), Certain: true,
		})
	}
	return slips
}

// Fields lists the unknown fields of an object, if its kind's fields are known.
func Fields(o *manifest.Object, definitions Definitions) []Slip {
	root, complete := shapeOf(o, definitions)
	if root == nil {
		return nil
	}
	w := walk{object: o, complete: complete}
	w.visit(nil, o.Object, root, level{})
	slices.SortStableFunc(w.slips, func(a, b Slip) int { return a.Origin.Line - b.Origin.Line })
	return w.slips
}

type walk struct {
	object *manifest.Object
	// complete says that the shape is the cluster's own.
	complete bool
	slips    []Slip
}

// level is one map of an object, with the fields that it may have.
type level struct {
	fields map[string]any
	shape  shape
}

// lacks reports whether the map could have a field of this name, and has none.
func (l level) lacks(key string) bool {
	_, has := l.fields[key]
	return l.shape != nil && !has && slices.Contains(l.shape.names(), key)
}

func (w *walk) visit(at fieldpath.Path, value any, s shape, parent level) {
	if list, isList := value.([]any); isList {
		for i, element := range list {
			w.visit(at.Index(i), element, s, parent)
		}
	}
	fields, _ := value.(map[string]any)
	here := level{fields, s}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch child, known := s.field(key); {
		case known && child != nil:
			w.visit(at.Key(key), fields[key], child, here)
		// These are the directives of a patch, and what SOPS adds to a file.
		case known, strings.HasPrefix(key, "$"), len(at) == 0 && key == "sops":
		case len(w.slips) < maxSlips:
			path, hint := at.Key(key), meant(key, here, parent)
			w.slips = append(w.slips, Slip{
				Path: path, Origin: w.object.Locate(path), Message: fmt.Sprintf("unknown field %q", strings.TrimPrefix(at.String()+"."+key, ".")),
				Hint: hint, Certain: w.complete || hint != "",
			})
		}
	}
}

// meant explains an unknown key as a known one that is misspelt, or is one level
// off. It is empty when there is none.
func meant(key string, here, parent level) string {
	absent := slices.DeleteFunc(here.shape.names(), func(name string) bool { return !here.lacks(name) })
	if name := nearest(key, absent); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	for _, sibling := range slices.Sorted(maps.Keys(here.fields)) {
		child, _ := here.shape.field(sibling)
		below, _ := here.fields[sibling].(map[string]any)
		if (level{below, child}).lacks(key) || here.fields[sibling] == nil && child != nil && takes(child, key) {
			return fmt.Sprintf("did you mean it to be under %q?", sibling)
		}
	}
	if parent.lacks(key) {
		return "did you mean it to be one level further out?"
	}
	return ""
}

func takes(s shape, key string) bool {
	_, known := s.field(key)
	return known
}

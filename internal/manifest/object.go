// Package manifest reads YAML and JSON into objects that remember their file
// and line. Scalars mean what they mean to kubectl, which is YAML 1.1: 010 is
// 8 and a bare y is true.
package manifest

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// Object is one Kubernetes object. Its content is shared between readers and
// must not be changed; use With.
type Object struct {
	unstructured.Unstructured
	Origin result.Origin

	// doc is the text that the object was read from, and within is its place
	// there when it is an item of a List.
	doc    *document
	within fieldpath.Path

	repeats []Repeat
}

// New returns an object that was generated rather than read from a file.
func New(content map[string]any, origin result.Origin) *Object {
	return &Object{Unstructured: unstructured.Unstructured{Object: content}, Origin: origin}
}

// Generated returns the object as the output of a template, which has no lines.
func (o *Object) Generated(origin result.Origin) *Object {
	out := New(o.Object, origin)
	for _, r := range o.repeats {
		out.repeats = append(out.repeats, Repeat{Path: r.Path, Same: r.Same})
	}
	return out
}

// With returns a copy of the object that has value at path.
func (o *Object) With(path fieldpath.Path, value any) *Object {
	return o.Holding(path.Set(o.Object, value))
}

// Holding returns an object from the same place with other content.
func (o *Object) Holding(content map[string]any) *Object {
	out := *o
	out.Object = content
	return &out
}

// InNamespace returns the object, placed in namespace if it names none.
func (o *Object) InNamespace(namespace string) *Object {
	if o.GetNamespace() != "" {
		return o
	}
	return o.With(fieldpath.Keys("metadata", "namespace"), namespace)
}

// Group is the object's API group.
func (o *Object) Group() string { return o.GroupVersionKind().Group }

// Ref names the object.
func (o *Object) Ref() result.Ref {
	name := o.GetName()
	if name == "" {
		name = o.GetGenerateName()
	}
	return result.Ref{APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: name}
}

// Within is the object's place in its document: empty unless it is an item of a List.
func (o *Object) Within() fieldpath.Path { return o.within }

// Locate returns the line of the field at path, or of its nearest parent that
// the file spells out.
func (o *Object) Locate(path fieldpath.Path) result.Origin {
	if o.doc == nil {
		return o.Origin
	}
	if line := o.doc.line(o.within.Join(path)); line > 0 {
		return result.Origin{File: o.Origin.File, Line: line}
	}
	return o.Origin
}

// Errorf returns an error that names the object and the line of its field at
// path.
func (o *Object) Errorf(path fieldpath.Path, format string, args ...any) error {
	return &Error{Object: o, At: o.Locate(path), Cause: fmt.Errorf(format, args...)}
}

// Error is a fault in one object.
type Error struct {
	Object *Object
	At     result.Origin
	Cause  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s: %v", e.At, e.Object.Ref(), e.Cause) }
func (e *Error) Unwrap() error { return e.Cause }

// Decode fills a Go struct from the object as an API server would, ignoring
// unknown fields. Its error names the first faulty field and its line.
func (o *Object) Decode(into any) error {
	_, faults := Conform(o.Object, into)
	for _, fault := range faults {
		if !fault.Unknown {
			return o.Errorf(fault.Path, "%s", fault)
		}
	}
	if err := Convert(o.Object, into); err != nil {
		return o.Errorf(nil, "%w", err)
	}
	return nil
}

// Package diff compares manifests by what they mean to Kubernetes: objects by
// identity, lists by their merge keys and quantities by value.
//
// A Secret's values are compared but wrapped in a type that cannot print them.
package diff

import (
	"cmp"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// SchemaVersion is the version of a Report's JSON.
const SchemaVersion = 1

// Report is every difference between two sides. Its JSON is published.
type Report struct {
	SchemaVersion int     `json:"schemaVersion"`
	Objects       []Entry `json:"objects"`
	// Pods and Quotas are present when pods were predicted.
	Pods   []Entry `json:"pods,omitzero"`
	Quotas []Entry `json:"quotas,omitzero"`
	// Errors are about apps that failed on a side, and are left out of both.
	Errors []string `json:"errors,omitempty"`
}

// Differs reports whether there is any difference.
func (r *Report) Differs() bool { return len(r.Objects)+len(r.Pods)+len(r.Quotas) > 0 }

// ChangeType says how something differs.
type ChangeType string

// The changes. Only a list is reordered.
const (
	Added     ChangeType = "added"
	Removed   ChangeType = "removed"
	Changed   ChangeType = "changed"
	Reordered ChangeType = "reordered"
)

// Entry is one object, pod or quota that differs.
type Entry struct {
	Change ChangeType `json:"change"`
	result.Ref
	App     string `json:"app,omitempty"`
	Cluster string `json:"cluster,omitempty"`
	// Origin is on the second side, unless the entry was removed.
	Origin result.Origin `json:"origin,omitzero"`
	// Fields of an added or removed entry are its top-level ones.
	Fields []Field `json:"fields"`
}

// Field is one difference within an entry.
type Field struct {
	Change ChangeType `json:"change"`
	Path   string     `json:"path"`
	Before any        `json:"before,omitempty"`
	After  any        `json:"after,omitempty"`
}

// Options say how objects are compared.
type Options struct {
	// Namespace is that of objects which name none, by default "default".
	Namespace string
	// CRDs are objects among which to look for definitions, besides the two sides.
	CRDs []*manifest.Object
	// Default, if set, returns an object with the server's defaults. What a
	// server allocates, such as a cluster IP, then counts only if both sides
	// have it.
	Default func(*manifest.Object) (*manifest.Object, error)
}

// Objects compares two sets of objects. Its error names an invalid quantity.
func Objects(before, after []*manifest.Object, o Options) (*Report, error) {
	r := reader{Options: o, crds: rules.New(slices.Concat(o.CRDs, before, after)...)}
	var sides [2][]subject
	for i, objects := range [][]*manifest.Object{before, after} {
		// A server drops the namespace that many charts give a ClusterRole.
		for _, object := range r.crds.Place(objects, "") {
			content, err := r.meaning(object)
			if err != nil {
				return nil, err
			}
			ref := object.Ref()
			id := [...]string{cmp.Or(ref.Namespace, o.Namespace, "default"), ref.Kind, ref.Name, object.Group()}
			sides[i] = append(sides[i], subject{identity{parts: id}, Entry{Ref: ref, Origin: object.Origin}, content})
		}
	}
	var reconcile func(a, b subject)
	if o.Default != nil {
		reconcile = dropAllocated
	}
	return &Report{SchemaVersion: SchemaVersion, Objects: match(sides[0], sides[1], reconcile)}, nil
}

func textAt(content any, keys ...string) string {
	value, _ := fieldpath.Keys(keys...).Get(content)
	text, _ := value.(string)
	return text
}

// subject is something to compare with its twin on the other side.
type subject struct {
	id      identity
	entry   Entry
	content map[string]any
}

// identity is what twins share. Repeats of one identity pair up in order.
type identity struct {
	parts  [4]string
	repeat int
}

func index(subjects []subject) map[identity]subject {
	byID, repeats := make(map[identity]subject, len(subjects)), map[identity]int{}
	for _, s := range subjects {
		byID[identity{s.id.parts, repeats[s.id]}] = s
		repeats[s.id]++
	}
	return byID
}

// match lists the subjects that differ, in a stable order. reconcile, which may
// be nil, sees each pair first.
func match(before, after []subject, reconcile func(a, b subject)) []Entry {
	old, fresh := index(before), index(after)
	ids := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fresh))
	slices.SortFunc(ids, func(a, b identity) int {
		return cmp.Or(slices.Compare(a.parts[:], b.parts[:]), cmp.Compare(a.repeat, b.repeat))
	})
	entries := []Entry{}
	for _, id := range slices.Compact(ids) {
		a, was := old[id]
		b, is := fresh[id]
		entry := b.entry
		switch {
		case !was:
			entry.Change = Added
		case !is:
			entry = a.entry
			entry.Change = Removed
		default:
			if entry.Change = Changed; reconcile != nil {
				reconcile(a, b)
			}
		}
		var c comparer
		c.maps(a.content, b.content)
		if entry.Fields = append([]Field{}, c.fields...); len(c.fields) > 0 || entry.Change != Changed {
			entries = append(entries, entry)
		}
	}
	return entries
}

package setting

import (
	"context"
	"reflect"
	"regexp"
	"slices"
	"time"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// Allowed reports whether a place may differ between two renders. The object is
// from the first, unless only the second has it, and the path is empty for an
// object that comes or goes.
type Allowed func(*manifest.Object, fieldpath.Path) bool

// Unrelated describes what differs between two sets of objects, other than
// digest annotations and what is allowed. It never quotes a value.
func Unrelated(before, after []*manifest.Object, allowed Allowed) []Unasked {
	return describe(notAllowed(differences(before, after), allowed))
}

// Unrelated is like the function, for objects that come from the release. It
// also leaves out what is random or depends on the time.
func (f *Finder) Unrelated(ctx context.Context, before, after []*manifest.Object, allowed Allowed) []Unasked {
	return describe(f.withoutNoise(ctx, notAllowed(differences(before, after), allowed)))
}

// difference is a place where two renders differ. Before or after is nil when
// only one of them has the object.
type difference struct {
	before, after *manifest.Object
	path          fieldpath.Path
}

func (d difference) object() *manifest.Object {
	if d.before == nil {
		return d.after
	}
	return d.before
}

func (d difference) String() string {
	switch {
	case d.before == nil:
		return d.after.Ref().String() + " is added"
	case d.after == nil:
		return d.before.Ref().String() + " is removed"
	}
	return d.path.String() + " of " + d.before.Ref().String() + " changes"
}

// Unasked is a difference that nobody asked for.
type Unasked struct {
	Object *manifest.Object
	Text   string
}

func describe(found []difference) []Unasked {
	var out []Unasked
	for _, d := range found {
		out = append(out, Unasked{d.object(), d.String()})
	}
	return out
}

func notAllowed(found []difference, allowed Allowed) []difference {
	return slices.DeleteFunc(found, func(d difference) bool { return allowed != nil && allowed(d.object(), d.path) })
}

func differences(before, after []*manifest.Object) []difference {
	var found []difference
	twins, added := pair(before, after)
	for i, object := range before {
		if twins[i] == nil {
			found = append(found, difference{before: object})
			continue
		}
		for _, path := range fieldpath.Changed(object.Object, twins[i].Object) {
			if !isDigest(path, object, twins[i]) {
				found = append(found, difference{object, twins[i], path})
			}
		}
	}
	for _, object := range added {
		found = append(found, difference{after: object})
	}
	return found
}

// pair finds the twin in after of each object in before, and what is left over.
// An object whose name is random is known by its template and its kind.
func pair(before, after []*manifest.Object) (twins, added []*manifest.Object) {
	twins, added = make([]*manifest.Object, len(before)), slices.Clone(after)
	for _, identity := range []func(*manifest.Object) [3]string{
		func(o *manifest.Object) [3]string { return [3]string{o.GetKind(), o.Ref().Name, o.GetNamespace()} },
		func(o *manifest.Object) [3]string { return [3]string{o.GetKind(), o.Origin.File} },
	} {
		free := map[[3]string][]int{}
		for j, object := range added {
			if object != nil {
				free[identity(object)] = append(free[identity(object)], j)
			}
		}
		for i, object := range before {
			if twins[i] != nil {
				continue
			}
			if key := identity(object); len(free[key]) > 0 {
				j := free[key][0]
				twins[i], added[j], free[key] = added[j], nil, free[key][1:]
			}
		}
	}
	return twins, slices.DeleteFunc(added, func(o *manifest.Object) bool { return o == nil })
}

var (
	digestKey   = regexp.MustCompile(`(?i)checksum|hash|digest|sha\d`)
	digestValue = regexp.MustCompile(`^[0-9a-f]{32,}$`)
)

// isDigest reports whether path is an annotation that sums up other output.
func isDigest(path fieldpath.Path, before, after *manifest.Object) bool {
	if len(path) < 2 || path[len(path)-2].Key != "annotations" {
		return false
	}
	oldValue, _ := path.Get(before.Object)
	newValue, _ := path.Get(after.Object)
	was, wasText := oldValue.(string)
	is, isText := newValue.(string)
	return wasText && isText && (digestKey.MatchString(path[len(path)-1].Key) || digestValue.MatchString(was) && digestValue.MatchString(is))
}

// noise is where renders of the same values differ.
type noise struct {
	places []difference
	// second is when it was last looked for.
	second int64
}

// withoutNoise drops the differences that appear without any edit. It renders
// the user's values again after the render in question, so that whatever the
// clock has changed in that one has changed in this one too.
func (f *Finder) withoutNoise(ctx context.Context, found []difference) []difference {
	found = slices.DeleteFunc(found, f.noise.covers)
	now := time.Now().Unix()
	if len(found) == 0 || now == f.noise.second {
		return found
	}
	v, err := f.values()
	if err != nil {
		return found
	}
	// Without the render, every difference counts, which is the safe side.
	if again, err := f.probe(ctx, v.user); err == nil {
		f.noise = noise{append(f.noise.places, differences(f.objects, again)...), now}
	}
	return slices.DeleteFunc(found, f.noise.covers)
}

func (n *noise) covers(d difference) bool {
	return slices.ContainsFunc(n.places, func(known difference) bool {
		return len(known.path) > 0 && sameObject(known.before, d.object()) && (d.path.HasPrefix(known.path) || randomKeys(known, d))
	})
}

// randomKeys reports whether both differences are keys or elements that come
// and go in the same map or list.
func randomKeys(a, b difference) bool {
	comesOrGoes := func(d difference) bool {
		_, was := d.path.Get(d.before.Object)
		_, is := d.path.Get(d.after.Object)
		return was != is
	}
	return len(a.path) == len(b.path) && reflect.DeepEqual(a.path[:len(a.path)-1], b.path[:len(b.path)-1]) && comesOrGoes(a) && comesOrGoes(b)
}

// sameObject compares a rendered object with one whose namespace may have been
// filled in since.
func sameObject(rendered, other *manifest.Object) bool {
	return rendered.GetKind() == other.GetKind() && rendered.Ref().Name == other.Ref().Name &&
		(rendered.GetNamespace() == "" || rendered.GetNamespace() == other.GetNamespace())
}

// index finds an object among the release's, or returns -1.
func (f *Finder) index(object *manifest.Object) int {
	named := f.byName[[2]string{object.GetKind(), object.Ref().Name}]
	if len(named) == 0 {
		return -1
	}
	// With none in its namespace, a post-renderer has moved it.
	return named[max(0, slices.IndexFunc(named, func(i int) bool { return sameObject(f.objects[i], object) }))]
}

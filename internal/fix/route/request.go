package route

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/secret"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// request is the parts that go to one place together: all that an app writes into
// its values, into its patches, or into one of its objects.
type request struct {
	destination
	parts []*Part
	// edits are those that write makes, in one of so many places.
	edits  []yamledit.Edit
	places int
	write  func(place int) ([]source.Write, error)
	// defaults are the edits that the app leaves to its chart's own values.yaml.
	defaults []source.Write

	// place is the one that is taken, and writes are what it comes to.
	place  int
	writes []source.Write
	// failure is why no place is left, and passed what the user should know of those skipped.
	failure error
	passed  []string
}

// destination is one route of one app. That of fields is to one of its objects.
type destination struct {
	app    *source.App
	route  result.Route
	object result.Ref
}

// retreat is how far the proof has driven a destination along its places.
type retreat struct {
	place int
	why   []string
}

// unsafeError says why a place would do harm.
type unsafeError struct{ error }

// send writes each request to the first of its places that takes it.
func (r *Router) send(ctx context.Context, d *Draft, requests []*request) error {
	for _, q := range requests {
		left := r.retreats[q.destination]
		q.passed = slices.Clone(left.why)
		r.moveTo(ctx, q, left.place)
	}
	for moved := true; moved; {
		if err := ctx.Err(); err != nil {
			return err
		}
		live := slices.DeleteFunc(slices.Clone(requests), func(q *request) bool { return q.place == q.places })
		stuck := r.aloneInBase(live)
		if len(stuck) == 0 {
			stuck = d.commit(r.files, live)
		}
		for q, err := range stuck {
			q.failure = cmp.Or(q.failure, err)
			r.moveTo(ctx, q, q.place+1)
		}
		moved = len(stuck) > 0
	}
	for _, q := range requests {
		if q.place == q.places && q.failure != nil {
			q.passed = append(q.passed, q.failure.Error())
		}
		for _, p := range q.parts {
			way := d.Ways[p]
			for _, why := range q.passed {
				way.pass(why)
			}
			if q.place < q.places {
				way.Route, way.request, way.Writes = q.route, q, slices.Concat(q.writes, q.defaults)
				way.File = append(way.Writes, source.Write{})[0].At.File
			}
		}
	}
	return nil
}

// moveTo gives a request the first place that it can take, from one on.
func (r *Router) moveTo(ctx context.Context, q *request, from int) {
	for q.place = min(from, q.places); q.place < q.places; q.place++ {
		var err error
		if q.writes, err = r.writesAt(ctx, q, q.place); err == nil {
			return
		}
		if _, isUnsafe := errors.AsType[unsafeError](err); isUnsafe {
			q.passed = append(q.passed, err.Error())
		}
		q.failure = cmp.Or(q.failure, err)
	}
}

func (r *Router) writesAt(ctx context.Context, q *request, place int) ([]source.Write, error) {
	if len(q.edits) == 0 {
		return nil, nil
	}
	writes, err := q.write(place)
	if err == nil {
		writes, err = r.templates.ToFiles(ctx, writes)
	}
	for _, w := range writes {
		err = cmp.Or(err, r.checkSafe(w, q.edits))
	}
	return writes, err
}

// checkSafe refuses a write that would break an encrypted file or publish a secret.
// Asked are the edits that it was made for.
func (r *Router) checkSafe(w source.Write, asked []yamledit.Edit) error {
	before, _ := r.files.Read(w.At.File) // it may be new
	if encrypted, _ := r.encrypted.Get(w.At.File, func() (bool, error) { return workspace.Encrypted(before), nil }); encrypted {
		return unsafeError{fmt.Errorf("%s is encrypted, and an edit would break it", w.At.File)}
	}
	if r.Secrets.Empty() {
		return nil
	}
	var secrets []string
	for _, edit := range slices.Concat(asked, w.Edits) {
		secrets = append(secrets, r.Secrets.In(edit.Value)...)
	}
	if len(secrets) == 0 {
		return nil
	}
	if after, err := yamledit.Apply(before, w.At, w.Edits); err == nil && secret.Copied(secrets, before, after) {
		return unsafeError{fmt.Errorf("an edit to %s would copy values of a Secret into it", w.At.File)}
	}
	return nil
}

// aloneInBase finds the requests that would edit a base for one app. It is edited for
// several that need the same, or to take out a line of a file that is being fixed.
func (r *Router) aloneInBase(requests []*request) map[*request]error {
	if !slices.ContainsFunc(requests, (*request).inBase) {
		return nil
	}
	askers := map[string]int{}
	for _, q := range requests {
		for _, w := range q.writes {
			askers[r.identity(w)]++
		}
	}
	alone := map[*request]error{}
	for _, q := range requests {
		for _, w := range q.writes {
			removes := !slices.ContainsFunc(w.Edits, func(e yamledit.Edit) bool { return !e.Delete })
			allowed := askers[r.identity(w)] > 1 && r.Scope.KnowsReaders(w.At.File) || removes && r.Scope.Holds(w.At.File)
			if w.InBase && !allowed {
				alone[q] = nil
			}
		}
	}
	return alone
}

func (q *request) inBase() bool {
	return slices.ContainsFunc(q.writes, func(w source.Write) bool { return w.InBase })
}

// Narrow gives up the place that a part was written to for a later one of its route,
// which makes none of the blamed writes. With none blamed, any other will do. It
// reports whether there is one.
func (r *Router) Narrow(ctx context.Context, way *Way, blamed []source.Write, why string) bool {
	q := way.request
	if q == nil {
		return false
	}
	if len(q.defaults) > 0 && (len(blamed) == 0 || containsAny(q.defaults, blamed)) {
		r.ownValues[r.files.Real(q.defaults[0].At.File)] = true
		return true
	}
	left := r.retreats[q.destination]
	if left.place > q.place {
		return true // another of its parts has asked
	}
	next, found := r.nextPlace(ctx, q, blamed)
	if found {
		r.retreats[q.destination] = retreat{next, append(left.why, why)}
	}
	return found
}

// Return sends the parts that went to one place with a way back to their first. They
// may have moved only for its sake, and it now gives up the route.
func (r *Router) Return(way *Way) {
	if way.request != nil {
		delete(r.retreats, way.request.destination)
	}
}

// CanNarrow reports what Narrow would, and changes nothing.
func (r *Router) CanNarrow(ctx context.Context, way *Way, blamed []source.Write) bool {
	if way.request == nil || containsAny(way.request.defaults, blamed) {
		return way.request != nil
	}
	_, found := r.nextPlace(ctx, way.request, blamed)
	return found
}

func (r *Router) nextPlace(ctx context.Context, q *request, blamed []source.Write) (int, bool) {
	for place := q.place + 1; place < q.places; place++ {
		if writes, err := r.writesAt(ctx, q, place); err == nil && !containsAny(writes, blamed) && !slices.EqualFunc(writes, q.writes, sameWrite) {
			return place, true
		}
	}
	return 0, false
}

func containsAny(writes, others []source.Write) bool {
	return slices.ContainsFunc(writes, func(w source.Write) bool {
		return slices.ContainsFunc(others, func(other source.Write) bool { return sameWrite(w, other) })
	})
}

func sameWrite(a, b source.Write) bool { return reflect.DeepEqual(a.Target, b.Target) }

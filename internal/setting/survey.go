package setting

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// maxRenders bounds one survey. A marker that breaks the render costs one or two
// renders for each halving.
const maxRenders = 48

// location is a path in one of the release's objects, given by its index.
type location struct {
	object int
	path   fieldpath.Path
}

func (p location) key() string { return strconv.Itoa(p.object) + " " + p.path.String() }

// inField reports whether the place is, or is just below, a field such as
// resources, rather than a pod or a container.
func (p location) inField() bool {
	return slices.ContainsFunc(p.path[max(0, len(p.path)-2):], func(s fieldpath.Step) bool {
		_, known := shapes[topic(s.Key)]
		return known && s.Kind == fieldpath.ByKey
	})
}

func (p location) within(other location) bool {
	return p.object == other.object && p.path.HasPrefix(other.path)
}

// surveyNames tries the values that are named after the topics.
func (f *Finder) surveyNames(ctx context.Context, v *values, topics []topic) error {
	return f.survey(ctx, v, f.untried(v.named(distinct(topics), f.read(), nil)))
}

// surveyFirst tries the values that are named after the places' fields. If they do not
// render together, the doubtful ones wait for surveyDeeper: finding each that breaks
// the render costs many renders, and the likely ones mostly suffice.
func (f *Finder) surveyFirst(ctx context.Context, v *values, places []location, topics []topic, more []candidate) error {
	topics = distinct(topics)
	all := slices.Concat(v.namesakes(places), v.named(topics, f.read(), nil), more)
	all = f.untried(slices.DeleteFunc(all, func(c candidate) bool { return f.waiting[c.key()] }))
	likely := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return !v.isLikely(c, topics) })
	if len(likely) == 0 || len(likely) == len(all) || len(all) > maxCandidates {
		return f.survey(ctx, v, all)
	}
	if f.experiment(ctx, v, all) == nil {
		return ctx.Err()
	}
	for _, c := range all {
		if !v.isLikely(c, topics) {
			f.waiting[c.key()] = true
			delete(f.marked, c.key())
		}
	}
	return f.survey(ctx, v, likely)
}

// isLikely reports whether a value has the very name of a topic, or already holds
// something that could be one.
func (v *values) isLikely(c candidate, topics []topic) bool {
	key, current := c.path[len(c.path)-1].Key, v.at(c.path)
	holds := !isHollow(current) && current != ""
	return slices.ContainsFunc(topics, func(t topic) bool {
		return strings.EqualFold(key, string(t)) || holds && (!isStructured(current) || t.namedIn(key))
	})
}

// surveyDeeper tries what else may control the places.
func (f *Finder) surveyDeeper(ctx context.Context, v *values, places []location, topics []topic) error {
	candidates := v.named(distinct(topics), f.read(), f.documented())
	var files []string
	for _, at := range places {
		candidates = append(candidates, v.lookalikes(f.rendered(at))...)
		files = append(files, f.objects[at.object].Origin.File)
	}
	candidates = append(candidates, v.passages(places, slices.Compact(files), f.read())...)
	return f.survey(ctx, v, f.untried(slices.DeleteFunc(candidates, f.isKnown)))
}

// isKnown reports whether a candidate lies in a value that is known to control a
// field.
func (f *Finder) isKnown(c candidate) bool {
	for i := range c.path {
		if l := f.links[c.path[:i+1].String()]; l != nil && l.toField {
			return true
		}
	}
	return false
}

// surveyHidden tries again the values whose markers others may have hidden, as
// a component's own value hides the global one that it falls back on.
func (f *Finder) surveyHidden(ctx context.Context, v *values, topics []topic) error {
	obscured := f.knowsObscure()
	hiding := slices.ContainsFunc(slices.Collect(maps.Values(f.links)), func(l *link) bool { return isHollow(v.at(l.value)) && f.fills(l) })
	hidden := slices.DeleteFunc(v.named(distinct(topics), f.read(), nil), func(c candidate) bool {
		_, again := f.marked["hidden "+c.key()]
		if _, tried := f.marked[c.key()]; f.broken[c.key()] || !tried && f.waiting[c.key()] {
			return true
		}
		general := len(c.path) == 1 || generalWord.MatchString(c.path[0].Key) || !isHollow(v.at(c.path))
		// One that holds something may have arrived in one place and been hidden in another.
		if f.marked[c.key()] && (isHollow(v.at(c.path)) || v.at(c.path) == "" || !hiding) || again || !general && (!obscured || f.obscurity(c.path) > 0) {
			return true
		}
		f.marked["hidden "+c.key()] = false
		return false
	})
	return f.survey(ctx, v, hidden)
}

// fills reports whether a link arrives at a place that holds something now.
func (f *Finder) fills(l *link) bool {
	for _, ends := range l.ends {
		if slices.ContainsFunc(ends, func(e end) bool { return !isHollow(f.rendered(e.location)) }) {
			return true
		}
	}
	return false
}

// knowsObscure reports whether a value that the chart does not document has been seen to work.
func (f *Finder) knowsObscure() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f.links)), func(l *link) bool { return l.obscurity > 0 })
}

func distinct(topics []topic) []topic { return slices.Compact(slices.Sorted(slices.Values(topics))) }

func (f *Finder) untried(candidates []candidate) []candidate {
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		_, tried := f.marked[c.key()]
		if !tried {
			f.marked[c.key()] = false
		}
		return tried
	})
}

// survey marks all candidates in one render, and parts them only when it fails.
func (f *Finder) survey(ctx context.Context, v *values, candidates []candidate) error {
	renders := 0
	// Try reports whether the group renders. Known is why it will not, if known.
	var try func(group []candidate, known error) bool
	try = func(group []candidate, known error) bool {
		if len(group) == 0 || renders >= maxRenders || ctx.Err() != nil {
			return false
		}
		// One candidate may fail only in company, so it gets its own render.
		if known == nil || len(group) == 1 {
			renders++
			if known = f.experiment(ctx, v, group); known == nil {
				return true
			}
		}
		if len(group) == 1 {
			f.marked[group[0].key()], f.broken[group[0].key()] = true, true
			return false
		}
		first, second := split(group, known)
		if !try(first, nil) {
			known = nil
		}
		try(second, known)
		return false
	}
	for group := range slices.Chunk(candidates, maxCandidates) {
		try(group, nil)
	}
	return ctx.Err()
}

// split puts last the candidates that an error names, or else halves them.
func split(group []candidate, err error) (rest, suspects []candidate) {
	for _, c := range group {
		if strings.Contains(err.Error(), "."+c.path.String()) {
			suspects = append(suspects, c)
		} else {
			rest = append(rest, c)
		}
	}
	if len(suspects) == 0 || len(rest) == 0 {
		return group[:len(group)/2], group[len(group)/2:]
	}
	return rest, suspects
}

func (f *Finder) experiment(ctx context.Context, v *values, group []candidate) error {
	m := &markers{values: v, byNumber: map[string]*marker{}, taken: claims{}}
	for _, c := range group {
		m.mark(c)
	}
	var writes []write
	for _, mk := range m.all {
		writes = append(writes, mk.write)
	}
	rendered, err := f.probe(ctx, v.with(v.edits(writes)))
	if err != nil {
		return err
	}
	landed := map[string]bool{}
	twins, _ := pair(f.objects, rendered)
	for i, twin := range twins {
		if twin == nil || reflect.DeepEqual(twin.Object, f.objects[i].Object) {
			continue
		}
		for _, l := range m.landings(nil, twin.Object) {
			f.learn(i, l)
			for end := len(l.candidate.path); end <= len(l.write.path); end++ {
				landed[l.write.path[:end].String()] = true
			}
		}
	}
	results := map[string]bool{}
	for _, c := range group {
		results[c.key()] = landed[c.path.String()]
	}
	maps.Copy(f.marked, results)
	return nil
}

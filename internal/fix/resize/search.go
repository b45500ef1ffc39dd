// Package resize is the remedy for requests and limits. Quotas and LimitRanges
// say what they need. Policies are black boxes: sizes are tried against their
// engines, and what they do not need is taken back.
package resize

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/measure"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// maxTrials bounds the guesses at one pod's policies.
const maxTrials = 400

// Options say where numbers come from.
type Options struct {
	Sizes   size.Stated
	Guesses size.Guesses
	// Measured may be nil.
	Measured *measure.Measurements

	copyToken bool
}

// Remedy gives containers the requests and limits that the rules ask for.
func (o Options) Remedy(ctx context.Context, outer *remedy.Search, at *remedy.Attempt) []edit.Edit {
	if open(at) == 0 {
		return nil
	}
	s := o.withinQuotas(ctx, outer, at)
	if s.open() > 0 && slices.ContainsFunc(at.Pod.Result.Containers, func(c result.Container) bool { return size.Of(c.Resources).HasToken() }) {
		o.copyToken = true // the rules may admit no limit above the request
		if tight := o.withinQuotas(ctx, outer, at); tight.open() < s.open() {
			s = tight
		}
	}
	if s.best.open() > 0 {
		if s.Conflicts = s.conflicts(ctx); len(s.Conflicts) == 0 {
			s.explain()
		}
	}
	return s.best.sizes.edits()
}

// search is one search, with one set of guesses.
type search struct {
	*remedy.Search
	// base holds the edits of earlier remedies, and start is the same as sizes.
	base        *remedy.Attempt
	start, best *attempt
	ranges      []limitRange
	// attempts are in the order tried, and lastTrial is where guessing ends.
	attempts  []*attempt
	lastTrial int
}

// attempt is some sizes and what the chain says of them.
type attempt struct {
	*remedy.Attempt
	sizes sizes
	// slips says that it takes away a limit which is only bounded.
	slips bool
}

func (o Options) search(ctx context.Context, outer *remedy.Search, at *remedy.Attempt) *search {
	s := &search{Search: outer, base: at, lastTrial: outer.Trials() + maxTrials}
	for _, r := range s.Pod.LimitRanges() {
		s.ranges = append(s.ranges, limitRange{r, tally.Rule{Stage: result.StageLimitRange, Name: r.Name}})
	}
	s.start = s.try(ctx, s.unchanged(o))
	s.best = s.resize(ctx, s.start)
	return s
}

// open counts the violations of an attempt that other sizes might answer.
func open(a *remedy.Attempt) int {
	return tally.Of(a.Refusals("resources")).Count(func(e tally.Entry) bool {
		return e.Stage.IsPolicy() || strings.HasPrefix(e.Field, "resources.")
	})
}

// policies lists the refusals of policies that are about resources.
func (a *attempt) policies() []result.Finding {
	return slices.DeleteFunc(a.Refusals("resources"), func(f result.Finding) bool { return !f.Stage.IsPolicy() })
}

// admissible reports whether an attempt brings nothing new, unless it is that the
// pod finds no node. A toleration may yet give it one.
func (s *search) admissible(a *attempt) bool {
	return a.Left.Count(func(e tally.Entry) bool { return e.Stage != result.StageScheduler && a.Left[e] > s.Before[e] }) == 0
}

func (a *attempt) open() int { return open(a.Attempt) }

// open is what the search leaves, given that nothing with a new violation is kept.
func (s *search) open() int {
	if !s.admissible(s.best) {
		return open(s.base)
	}
	return s.best.open()
}

func (s *search) try(ctx context.Context, change sizes) *attempt {
	a := s.probe(ctx, change)
	s.attempts = append(s.attempts, a)
	return a
}

// probe is try for sizes that are only a question, and never the answer.
func (s *search) probe(ctx context.Context, change sizes) *attempt {
	return &attempt{Attempt: s.Try(ctx, s.base, change.edits()...), sizes: change}
}

// unchanged gives each container what it has or is wanted to have, and says
// where its numbers would come from.
func (s *search) unchanged(o Options) (all sizes) {
	written := s.Pod.Written()
	for _, admitted := range s.Pod.Result.Containers {
		name := admitted.Name
		if name == "" || slices.ContainsFunc(all, func(c container) bool { return c.name == name }) {
			continue // validation refuses it, and no path names it
		}
		c := container{name: name, role: admitted.Role, own: size.In(written, name), admitted: size.Of(admitted.Resources), amounts: map[quantity.Key]amount{}}
		c.sources = size.Sources{Stated: o.known(s.Pod, name, c.own), Own: c.own, Namespace: s.namespaceDefaults(), Producer: map[quantity.Key]size.Number{}, Guesses: o.Guesses, CopyToken: o.copyToken}
		for key, q := range size.Of(s.Pod.Settings(name).Defaults(name)) {
			c.sources.Producer[key] = size.Number{Value: q, Source: "the default of " + cmp.Or(s.Pod.Admitted.AddedBy[name], s.Pod.Result.MadeBy)}
		}
		for _, e := range s.base.Edits {
			if key, ok := quantity.KeyAt(e.Path.String()); ok && e.Container == name {
				q, _ := quantity.Parse(e.Value) // a removal has none
				c.amounts[key] = amount{Number: size.Number{Value: q, Source: e.Source}, remove: e.Remove, wanted: true}
			}
		}
		all = append(all, c)
	}
	return all
}

package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// retreat deals with every harm whose cause is plain from who reads which file, so
// that many cost one more trial. It reports whether there was any.
func (t *trial) retreat(ctx context.Context) (progress bool) {
	for _, h := range t.harms {
		if h.app == nil {
			continue
		}
		suspects := t.suspects(h)
		if len(suspects) == 0 {
			if own := t.byApp()[h.app]; len(own) == 1 {
				progress = t.close(own[0], h.text, byEdit) || progress
			}
			continue
		}
		var stuck []suspect
		for _, s := range suspects {
			if t.handled[s.part] || t.Router.Narrow(ctx, s.way, []source.Write{s.write}, h.by(s.write.At.File)) {
				t.handled[s.part], progress = true, true
			} else {
				stuck = append(stuck, s)
			}
		}
		// With no place left, they fall together if they all write the same.
		if len(stuck) == len(suspects) && !slices.ContainsFunc(stuck, func(s suspect) bool {
			return s.way.File != stuck[0].way.File || s.way.Path != stuck[0].way.Path
		}) {
			for _, s := range stuck {
				s.part.Close(s.way.Route, h.text)
				t.handled[s.part], progress = true, true
			}
		}
	}
	return progress
}

// by says what an edit to a file would do.
func (h *harm) by(file string) string {
	name := cmp.Or(nameOf(h.app), "another input")
	if h.object == nil && unrendered(h.app) {
		return fmt.Sprintf("%s reads %s too, and cannot be rendered to tell whether it would change", name, file)
	}
	return fmt.Sprintf("an edit to %s would also change %s", file, name)
}

// bisect finds the first job that does harm, and takes its route from it. It returns
// how many jobs are still known to be sound.
func (p *Prover) bisect(ctx context.Context, jobs []*Job, sound int, harmful *trial) (int, error) {
	for end, step := len(jobs), 1; end-sound > 1; step *= 2 {
		// Harmful jobs tend to come in runs, so the nearest are tried first.
		middle := min(sound+step, (sound+end)/2)
		t, err := p.try(ctx, jobs, middle)
		switch {
		case err != nil:
			return 0, err
		case len(t.harms) == 0:
			sound = middle
		default:
			end, harmful = middle, t
		}
	}
	job, harm := harmful.jobs[len(harmful.jobs)-1], harmful.harms[0]
	elsewhere := harm.app != nil && harm.app != job.Parts[0].App
	narrow := func(way *route.Way) bool { return elsewhere && p.Router.Narrow(ctx, way, nil, harm.by(way.File)) }
	for part, way := range alike(jobs, job) {
		// Those before may have been sound only while this job asked for the same.
		sound = 0
		if elsewhere && !narrow(way) {
			part.Close(result.RouteValue, harm.text)
		}
	}
	for _, part := range job.Parts {
		if narrow(harmful.draft.Ways[part]) {
			// The app's earlier jobs move with it.
			return min(sound, slices.IndexFunc(jobs, func(j *Job) bool { return j.Parts[0].App == job.Parts[0].App })), nil
		}
	}
	for _, routes := range harm.routes {
		if harmful.close(job, harm.text, routes) {
			return sound, nil
		}
	}
	job.Dropped, job.Why = true, harm.text
	return sound, nil
}

// alike lists the parts of other apps that write the same values to the same
// file as one job. Where the apps share those values, they fall together.
func alike(jobs []*Job, like *Job) map[*route.Part]*route.Way {
	parts := map[*route.Part]*route.Way{}
	for _, job := range jobs {
		for i, way := range job.Ways {
			if way.Route == result.RouteValue && job.Parts[i].App != like.Parts[0].App && slices.ContainsFunc(like.Ways, func(other *route.Way) bool {
				return other.Route == way.Route && other.File == way.File && other.Path == way.Path
			}) {
				parts[job.Parts[i]] = way
			}
		}
	}
	return parts
}

package remedy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/image"
	"podtailor.dev/podtailor/internal/result"
)

// Mirror is the remedy that moves the images which a policy refuses to one of the
// given mirrors, or else to a registry that the release's values already use.
func Mirror(given []v1alpha1.Mirror) Remedy {
	return func(ctx context.Context, s *Search, at *Attempt) []edit.Edit {
		if len(byPolicy(at.Refusals("image"))) == 0 {
			return nil
		}
		best := moved(at, given, registry{source: "the mirror that you gave"})
		tried := s.Try(ctx, at, best...)
		for _, r := range registriesIn(s.Pod.Values()) {
			// The user's own mirrors replace these for the images that they take.
			edits := slices.Concat(best, slices.DeleteFunc(moved(at, []v1alpha1.Mirror{{From: "*", To: r.name}}, r), func(e edit.Edit) bool {
				return slices.ContainsFunc(best, e.SameField)
			}))
			if a := s.Try(ctx, at, edits...); a.Left.Fewer(tried.Left) {
				best, tried = edits, a
			}
		}
		for _, f := range byPolicy(tried.Refusals("image")) {
			s.refusedImages(ctx, tried, f)
		}
		return s.needed(ctx, at, best, edit.Edit.SameField)
	}
}

// registry is a place that images may be taken from, and how podtailor knows of it.
type registry struct{ name, source, risk string }

// moved moves every image that one of the mirrors takes.
func moved(at *Attempt, mirrors []v1alpha1.Mirror, from registry) (edits []edit.Edit) {
	for c := range result.Containers(&at.Pod.Admitted.Pod.Spec) {
		if name, i := image.Mirror(c.Image, mirrors); i >= 0 {
			edits = append(edits, edit.Edit{
				Container: c.Name, Path: fieldpath.Keys("image"), Value: name, Old: c.Image, Source: from.source, Risk: from.risk, Guess: from.risk != "",
				Note: "podtailor has not checked that " + mirrors[i].To + " holds the image",
			})
		}
	}
	return edits
}

// public are registries that hold what their many users push, and mirror nothing.
var public = []string{image.DockerHub, "quay.io", "ghcr.io", "gcr.io", "registry.k8s.io", "public.ecr.aws", "mcr.microsoft.com", "registry.gitlab.com"}

// registriesIn lists the registries that some values name, those that stand alone
// first. One that only begins an image's name may hold no other image.
func registriesIn(values map[string]any) (found []registry) {
	fieldpath.Walk(nil, values, func(at fieldpath.Path, value any) {
		text, _ := value.(string)
		if text == "" {
			return
		}
		r := registry{name: strings.TrimSuffix(text, "/"), source: "the registry in the value " + at.String()}
		switch key := strings.ToLower(at[len(at)-1].Key); {
		case strings.HasSuffix(key, "registry") || key == "hub":
		case strings.HasSuffix(key, "repository") || strings.HasSuffix(key, "image"):
			r.name, _ = image.Split(text)
			r.risk = "a registry that holds another image of the release may lack this one"
		default:
			return
		}
		if image.CheckMirror(v1alpha1.Mirror{From: "*", To: r.name}) == nil && !slices.Contains(public, r.name) {
			found = append(found, r)
		}
	})
	slices.SortStableFunc(found, func(a, b registry) int { return cmp.Compare(a.risk, b.risk) })
	return found
}

// refusedImages names the images that a policy refuses even with the mirrors.
func (s *Search) refusedImages(ctx context.Context, a *Attempt, f result.Finding) {
	guilty := a.Pod.Guilty(ctx, f, "image")
	for c := range result.Containers(&a.Pod.Admitted.Pod.Spec) {
		if slices.Contains(guilty, c.Name) {
			original, _ := edit.Edit{Container: c.Name, Path: fieldpath.Keys("image")}.Get(s.Pod.Admitted.Object.Object).(string)
			host, _ := image.Split(original)
			if c.Image != original {
				original += ", even as " + c.Image
			}
			s.obstruct(f, Obstacle{
				Container: c.Name, Reason: fmt.Sprintf("%s refuses the image %s, and podtailor invents no registry, tag or digest", tally.RuleOf(f), original),
				WayOut: fmt.Sprintf("name a registry that it allows with --mirror %s=REGISTRY, or set another image yourself", host),
			})
		}
	}
}

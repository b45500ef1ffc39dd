package inputs

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// withoutFailures takes each app that fails on one side out of both, since its
// pods would else seem added or removed. It then settles the objects to compare,
// and returns the errors.
func withoutFailures(ctx context.Context, a, b *side) ([]string, error) {
	failures := result.Distinct(slices.Concat(a.run.Result.Errors, b.run.Result.Errors))
	failed := map[[2]string]bool{}
	for _, s := range []*side{a, b} {
		for _, app := range s.run.Apps {
			failed[s.identify(app)] = failed[s.identify(app)] || app.Err != nil
		}
	}
	for _, s := range []*side{a, b} {
		apps := slices.DeleteFunc(slices.Clone(s.run.Apps), func(app *source.App) bool { return failed[s.identify(app)] })
		var err error
		if len(apps) < len(s.run.Apps) {
			s.run, err = s.checker.RunApps(ctx, apps)
		}
		if err == nil && (s.kind != source.KindManifests || a.unreadable || b.unreadable) {
			s.objects, err = objectsOf(apps, s.kind)
		}
		if err != nil {
			return nil, err
		}
	}
	return failures, nil
}

// identify is the same for an app on both sides.
func (s *side) identify(app *source.App) [2]string {
	return [2]string{app.Cluster, strings.TrimPrefix(cmp.Or(app.Name, app.Path), filepath.Clean(s.input))}
}

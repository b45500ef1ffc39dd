package fix

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/secret"
)

// upgrade is the step that brings changed values into the release that they were found for.
func (f *fixer) upgrade() []result.Step {
	changed := f.kept != "" || slices.ContainsFunc(f.report.Fixes, func(fix result.Fix) bool { return fix.Route == result.RouteValue })
	// The post-renderer's step is an upgrade already.
	byPostRenderer := slices.ContainsFunc(f.report.Fixes, func(fix result.Fix) bool { return fix.Route == result.RoutePostRender })
	if !changed || byPostRenderer || len(f.run.Apps) == 0 || f.run.Apps[0].Release == nil {
		return nil
	}
	if len(f.profiles.PostRender)+len(f.checker.Options().PostRender) > 0 {
		return []result.Step{{Text: upgradeText, Command: f.postRenderCommand(f.run.Apps[0])}}
	}
	return []result.Step{{Text: upgradeText, Command: shellWords(f.helmCommand(f.run.Apps[0]))}}
}

const upgradeText = "Upgrade the release. It keeps its other values. Add the change to wherever you keep those, or a later upgrade may lose it."

// copiedValues are what a release has in lists. Helm replaces a list whole, so a
// change to one element copies the others into the new file.
func (f *fixer) copiedValues() secret.Set {
	release := f.checker.Options().Inputs.Release
	if release == nil {
		return secret.Set{}
	}
	var texts []string
	fieldpath.Walk(nil, release.Values, func(_ fieldpath.Path, value any) {
		if list, ok := value.([]any); ok {
			texts = append(texts, secret.Texts(list)...)
		}
	})
	return secret.NewSet(texts)
}

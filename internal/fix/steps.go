package fix

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
)

// result adds the fixes to the state after them, which is already concealed.
func (f *fixer) result(earlier route.Profiles) result.Result {
	r, secrets := f.run.Result, f.checker.Secrets(f.run)
	r.Fixing = f.report
	r.Unfixed = f.unfixed()
	for _, edit := range f.files.Edits() {
		if added, removed, isNew := f.files.LineCounts(edit); added+removed > 0 {
			r.Files = append(r.Files, result.EditedFile{File: edit.Path, Added: added, Removed: removed, New: isNew})
		}
	}
	secrets.Redact(&f.conflicts)
	r.Findings = slices.Concat(r.Findings, f.conflicts)
	if r.Findings == nil {
		r.Findings = []result.Finding{}
	}
	for _, file := range slices.Concat(earlier.InCluster(), earlier.PostRender) {
		r.Assumptions = append(r.Assumptions, fmt.Sprintf("the profiles in %s, from an earlier fix, are assumed to be deployed", file))
	}
	if f.checker.Options().Inputs.Release != nil {
		r.Steps = append(r.Steps, f.upgrade()...)
	} else if values := cmp.Or(f.kept, f.newValuesFile()); values != "" {
		text := "Pass the values to helm and to `podtailor check` with -f " + helm.ShellWord(values) + "."
		if f.kept != "" {
			text = "This result depends on " + values + ", which fix read although no -f names it. " + text
		}
		r.Steps = slices.Insert(r.Steps, 0, result.Step{Text: text})
	}
	r.Steps = append(r.Steps, f.unusedSizes()...)
	secrets.Redact(&r.Fixing) // the reasons quote messages too
	// A diff hides its own, so that it still applies.
	r.Diff = f.copiedValues().Hide(f.files.Diff(secrets.Spellings()...))
	return r
}

// unusedSizes names the sizes that are for a container which no pod has.
func (f *fixer) unusedSizes() []result.Step {
	exists := map[string]bool{}
	for _, pod := range f.run.Result.Pods {
		for _, c := range pod.Containers {
			exists[c.Name] = true
		}
	}
	var steps []result.Step
	for _, name := range f.Sizes.Containers() {
		if !exists[name] {
			steps = append(steps, result.Step{Text: fmt.Sprintf("No container is named %q, so the sizes given for it were not used. `podtailor explain` lists the names.", name)})
		}
	}
	return steps
}

// keptValuesFile is the file in Out that a chart given without -f was read with.
func (f *fixer) keptValuesFile() string {
	file := f.checker.Options().Inputs.KeptValues()
	if !slices.Contains(f.checker.Options().Inputs.ValueFiles, file) && slices.ContainsFunc(f.run.Apps, func(app *source.App) bool {
		return app.Route.RunsHelm && app.Origin.File == file
	}) {
		return file
	}
	return ""
}

// newValuesFile is the file that took the values of a chart given without -f.
func (f *fixer) newValuesFile() string {
	file := f.checker.Options().Inputs.KeptValues()
	if !slices.Contains(f.checker.Options().Inputs.ValueFiles, file) && slices.ContainsFunc(f.report.Fixes, func(fix result.Fix) bool {
		return fix.Route == result.RouteValue && fix.App == "" && fix.File == file
	}) {
		return file
	}
	return ""
}

// addSteps says what a part's route needs before it takes effect.
func (f *fixer) addSteps(part *route.Part, way *route.Way) {
	add := func(step result.Step) {
		if !slices.Contains(f.report.Steps, step) {
			f.report.Steps = append(f.report.Steps, step)
		}
	}
	file := helm.ShellWord(way.File)
	switch way.Route {
	case result.RouteProfile:
		add(result.Step{
			Text:    fmt.Sprintf("%s needs podtailor's webhook in the cluster. Apply it before the workload, and give it to `podtailor check` with --rules.", way.File),
			Command: "kubectl apply -f " + file,
		})
	case result.RoutePolicy:
		add(result.Step{
			Text:    fmt.Sprintf("%s needs nothing installed. Apply it before the workload, and give it to `podtailor check` with --rules.", way.File),
			Command: "kubectl apply -f " + file,
		})
	case result.RoutePostRender:
		text := fmt.Sprintf("%s needs podtailor's post-renderer. Give it to `podtailor check` with --post-render.", way.File)
		if part.Pod.App.Route.RunsHelm {
			text += " Helm 4 needs the podtailor plugin; for Helm 3, put --post-renderer-args=post-render first."
		}
		add(result.Step{Text: text, Command: f.postRenderCommand(part.Pod.App)})
		if part.Pod.Result.Hook != "" && part.Pod.App.Route.RunsHelm {
			add(result.Step{Text: "Use Helm 4: Helm 3 does not pass hooks through a post-renderer."})
		}
	}
	byProfile := way.Route == result.RouteProfile || way.Route == result.RoutePolicy || way.Route == result.RoutePostRender
	if byProfile && part.Pod.App.Route.RunsHelm && f.checker.Options().Inputs.ReleaseName == "" {
		add(result.Step{Text: fmt.Sprintf("The profiles are for a release named %q. If yours is not, delete them and run fix with --release-name.", part.Pod.App.Release.Name)})
	}
	if way.Upstream != "" {
		add(result.Step{Text: fmt.Sprintf("Ask the maintainers of chart %s to %s.", part.App.Release.Chart.Name(), way.Upstream)})
	}
}

// postRenderCommand deploys an app through the post-renderer.
func (f *fixer) postRenderCommand(app *source.App) string {
	o := f.checker.Options()
	var args []string
	for _, file := range slices.Concat(o.PostRender, f.profiles.PostRender) {
		args = append(args, "--profiles="+filepath.Clean(file))
	}
	args = append(result.Distinct(args), "--namespace="+app.Namespace)
	if !app.Route.RunsHelm {
		return "YOUR_MANIFESTS | " + shellWords(append([]string{"podtailor", "post-render"}, args...)) + " | kubectl apply -f -"
	}
	words := append(f.helmCommand(app), "--post-renderer", "podtailor")
	for _, arg := range args {
		words = append(words, "--post-renderer-args="+arg)
	}
	return shellWords(words)
}

// helmCommand deploys a chart as it was checked. It repeats no --set, whose value
// may be a secret.
func (f *fixer) helmCommand(app *source.App) []string {
	in := f.checker.Options().Inputs
	chart := app.Release.Source.Dir
	if chart == "" || len(in.Inputs) == 1 {
		chart = fetch.Redact(in.Inputs[0])
	}
	words := []string{"helm", "upgrade", "--install", app.Release.Name, chart, "-n", app.Namespace}
	if in.Release != nil {
		words = append(slices.Delete(words, 2, 3), "--reset-then-reuse-values")
	}
	for _, flag := range [][2]string{{"--repo", fetch.Redact(in.Repo)}, {"--version", in.Version}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	for _, file := range append(slices.Clone(in.ValueFiles), cmp.Or(f.kept, f.newValuesFile())) {
		if file != "" {
			words = append(words, "-f", fetch.Redact(file))
		}
	}
	if len(slices.Concat(in.Set, in.SetString, in.SetJSON, in.SetFile, in.SetLiteral)) > 0 {
		words = append(words, "YOUR_SET_FLAGS")
	}
	if in.SkipSchemaValidation {
		words = append(words, "--skip-schema-validation")
	}
	return words
}

func shellWords(words []string) string {
	for i, word := range words {
		words[i] = helm.ShellWord(word)
	}
	return strings.Join(words, " ")
}

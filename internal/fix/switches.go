package fix

import (
	"context"
	"fmt"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting"
)

// switchesFor names the chart's values that take away what a pod needs and a rule
// forbids. Whether the pod can do without is for the user to say.
func switchesFor(ctx context.Context, pod *check.Pod, needs []edit.Edit) (sentences []string) {
	if len(needs) == 0 || pod.App.Release == nil || pod.Spawned != nil {
		return nil
	}
	paths := make([]fieldpath.Path, len(needs))
	for i, need := range needs {
		at, _ := need.In(pod.Template())
		paths[i] = predict.TemplatePath(pod.Owner.GetKind()).Join(at)
	}
	finder := setting.New(pod.App.Release.Part(ctx, []*manifest.Object{pod.Owner}))
	for _, found := range finder.Switches(ctx, pod.Owner, paths) {
		var names []string
		for _, i := range found.Removes {
			names = append(names, needs[i].Name())
		}
		sentences = append(sentences, fmt.Sprintf("if the pod can do without %s, set the chart's value %s: %t", strings.Join(result.Distinct(names), " and "), found.Value, found.To))
	}
	return sentences
}

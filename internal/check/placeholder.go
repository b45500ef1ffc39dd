package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// shortestLimit is the length of a CronJob's name, the least that Kubernetes allows
// for any name or label.
const shortestLimit = 52

// Judge predicts and admits the pods of one object, which must have its
// namespace. The object may be a trial variant of one of the app's.
//
// An error that only the length of a made-up release name causes is a warning, and
// the rest of the chain then sees a shorter name.
func (cl *Cluster) Judge(ctx context.Context, app *source.App, object *manifest.Object) (Judgement, error) {
	if !app.Complete() {
		return Judgement{}, object.Errorf(nil, "%w", source.ErrStale)
	}
	j, err := cl.judge(ctx, app, object)
	invalid := j.invalid()
	if err != nil || app.Placeholder == "" || len(invalid) == 0 {
		return j, err
	}
	content, _ := shorten(object.Object, app.Placeholder).(map[string]any)
	if short, err := cl.judge(ctx, app, object.Holding(content)); err == nil && len(short.invalid()) == 0 && len(short.Pods) == len(j.Pods) {
		for i, pod := range short.Pods {
			first := &j.Pods[i].Result
			pod.Owner, pod.Result.Name, pod.Result.Owner = object, first.Name, first.Owner
			for _, f := range slices.DeleteFunc(first.Findings, func(f result.Finding) bool { return !isInvalid(f) }) {
				f.Severity, f.Hint = result.Warning, fmt.Sprintf("only the length of the placeholder name %q causes this; give the release's real name with --release-name", app.Placeholder)
				pod.Result.Findings = append(pod.Result.Findings, f)
			}
		}
		j = short
	}
	return j, nil
}

func isInvalid(f result.Finding) bool {
	return f.Stage == result.StageValidation && f.Severity == result.Error
}

// invalid lists the errors of validation in the pods.
func (j Judgement) invalid() []result.Finding {
	var found []result.Finding
	for _, pod := range j.Pods {
		found = append(found, slices.DeleteFunc(slices.Clone(pod.Result.Findings), func(f result.Finding) bool { return !isInvalid(f) })...)
	}
	return found
}

// shorten cuts the placeholder down to a letter in every text that may be too long.
func shorten(value any, placeholder string) any {
	switch value := value.(type) {
	case string:
		if len(value) > shortestLimit {
			return strings.ReplaceAll(value, placeholder, placeholder[:1])
		}
	case []any:
		out := make([]any, len(value))
		for i, element := range value {
			out[i] = shorten(element, placeholder)
		}
		return out
	case map[string]any:
		out := make(map[string]any, len(value))
		for key, child := range value {
			out[key] = shorten(child, placeholder)
		}
		return out
	}
	return value
}

package advice

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting"
	"podtailor.dev/podtailor/internal/source"
)

// podFields are those of a pod or container that values are named after.
var podFields = []string{"resources", "tolerations", "nodeSelector", "affinity", "topologySpreadConstraints", "securityContext"}

// field is what a value is meant to set, below a container or else in the pod.
func (v value) field() (path fieldpath.Path, ofContainer bool) {
	content, _ := v.content.(map[string]any)
	forPodOnly := content["fsGroup"] != nil || content["fsGroupChangePolicy"] != nil || content["supplementalGroups"] != nil || content["sysctls"] != nil
	switch key := v.key(); {
	case key == "resources":
		return fieldpath.Keys(key), true
	case key == "podSecurityContext", key == "securityContext" && forPodOnly:
		return fieldpath.Keys("spec", "securityContext"), false
	case key == "containerSecurityContext", key == "securityContext":
		return fieldpath.Keys("securityContext"), true
	case slices.Contains(podFields, key):
		return fieldpath.Keys("spec", key), false
	}
	return nil, false
}

// fields spells out the value as the fields that it is meant to set, each with
// its JSON or its quantity. It is empty for a value that is not about a pod.
func (v value) fields() map[string]any {
	path, _ := v.field()
	content, _ := v.content.(map[string]any)
	fields := map[string]any{}
	switch list, _ := v.content.([]any); {
	case path == nil:
	case v.key() == "resources":
		for _, half := range []string{quantity.Requests, quantity.Limits} {
			amounts, _ := content[half].(map[string]any)
			for _, name := range []string{"cpu", "memory", "ephemeral-storage"} {
				if _, err := quantity.Parse(amounts[name]); err == nil {
					fields[path.Key(half, name).String()] = amounts[name]
				}
			}
		}
	case len(list) > 0:
		fields[path.String()] = list
	default:
		for key, child := range content {
			if child != nil && key != "enabled" {
				fields[path.Key(key).String()] = child
			}
		}
	}
	return fields
}

// report gives the pod that the value seems meant for a finding, or else returns one.
func (v value) report(ctx context.Context, app *source.App, pods []*check.Pod) []result.Finding {
	ref, _ := app.Release.Where(v.path)
	f := result.Finding{
		Stage: result.StageAdvice, Severity: result.Warning, Rule: UnusedValue, Path: v.path.String(), Origin: ref.Origin,
		Message: fmt.Sprintf("value %s reaches no pod, because the chart does not read it", v.path),
	}
	pod, container := v.meantFor(pods)
	if v.repeated && (pod == nil || len(pods) == 1) {
		return nil
	}
	if pod == nil {
		f.App, f.Cluster, f.At = app.Name, app.Cluster, ref.Origin
		f.Hint = "`podtailor explain` lists the values that the chart does read"
		return []result.Finding{f}
	}
	field, ofContainer := v.field()
	within, violation := fieldpath.Path(nil), result.Violation{Reason: result.Missing}
	if ofContainer {
		within, violation.Container = fieldpath.Keys("spec", "containers").Named(container), container
	}
	fields := v.fields()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		path, _ := fieldpath.Parse(name) // it was printed from one
		if has, _ := within.Join(path).Get(pod.Admitted.Object.Object); !quantity.Includes(has, fields[name]) {
			violation.Field, violation.Bound = name, quantity.Text(fields[name])
			f.Violations = append(f.Violations, violation)
		}
	}
	if len(f.Violations) == 0 {
		return nil // The pod gets it by another way.
	}
	f.Hint = "the chart has no value for it; " + askFix + "sets it by another route"
	if pod.Spawned != nil {
		f.Hint = askFix + "sets it where " + pod.Result.MadeBy + " reads it"
	} else if key, ok := setting.New(app.Release).Locate(ctx, pod.Owner, predict.TemplatePath(pod.Owner.GetKind()).Join(within).Join(field)); ok {
		f.Hint = fmt.Sprintf("the chart reads %s; %ssets it there", key, askFix)
	}
	give(pod, UnusedValue, f)
	if ref.Origin.Line > 0 {
		pod.Result.Findings[len(pod.Result.Findings)-1].At = ref.Origin
	}
	return nil
}

// meantFor picks the pod and container that the keys above a value name. A value
// at the top is for the only pod. When two are as likely, it picks none.
func (v value) meantFor(pods []*check.Pod) (pod *check.Pod, container string) {
	plain := strings.NewReplacer("-", "", "_", "")
	fold := func(text string) string { return strings.ToLower(plain.Replace(text)) }
	pods = slices.DeleteFunc(slices.Clone(pods), func(p *check.Pod) bool { return p.Result.Hook != "" && len(v.path) == 1 })
	best, tied := 0, false
	for _, p := range pods {
		first := true
		for _, c := range p.Result.Containers {
			if c.Role != result.Regular || p.Admitted.AddedBy[c.Name] != "" {
				continue
			}
			score := 0
			if len(pods) == 1 && first && (len(v.path) == 1 || len(p.Result.Containers) == 1) {
				score = 1
			}
			for _, step := range v.path[:len(v.path)-1] {
				word := fold(step.Key)
				if fold(c.Name) == word {
					score += 2
				}
				if strings.HasSuffix(fold(p.Result.Name), word) || fold(p.Admitted.Pod.Labels["app.kubernetes.io/component"]) == word {
					score += 3
				}
			}
			if first = false; score > best {
				pod, container, best, tied = p, c.Name, score, false
			} else if score == best && p != pod {
				tied = true
			}
		}
	}
	if tied {
		return nil, ""
	}
	return pod, container
}

package explain

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

func (e *explainer) placement(ctx context.Context, pod *check.Pod, field string) result.Placement {
	path := fieldpath.Keys("spec", field)
	control := e.controlOf(pod, "", path)
	out := result.Placement{Field: field, Setting: e.setting(ctx, control)}
	final, _ := path.Get(pod.Admitted.Object.Object)
	if size(final) == 0 {
		return out
	}
	out.Value = final

	var written any
	if len(control.places) > 0 {
		if written = control.places[0].value(); size(written) > 0 {
			out.Sources = append(out.Sources, e.sourceAt(ctx, control.places[0]))
		}
	}
	by := changers(pod, path)
	submitted, _ := path.Get(pod.Submitted)
	if pod.Spawned != nil && size(submitted) > size(written) {
		out.Sources = append(out.Sources, result.Source{From: result.FromProducer, By: pod.Result.MadeBy})
	}
	for _, name := range by {
		out.Sources = append(out.Sources, result.Source{From: result.FromAdmission, By: name})
	}
	if field == "tolerations" && hasServerToleration(final) && !hasServerToleration(written) {
		out.Sources = append(out.Sources, result.Source{From: result.FromServer, By: "for the node.kubernetes.io taints"})
	}
	return out
}

// hasServerToleration looks for one that admission gives every pod.
func hasServerToleration(tolerations any) bool {
	list, _ := tolerations.([]any)
	return slices.ContainsFunc(list, func(element any) bool {
		key, _ := fieldpath.Keys("key").Get(element)
		return key == corev1.TaintNodeNotReady
	})
}

func size(value any) int {
	list, _ := value.([]any)
	fields, _ := value.(map[string]any)
	return len(list) + len(fields)
}

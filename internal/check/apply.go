package check

import (
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/spelling"
)

// applyOf returns how an object is sent. --server-side speaks for the routes on
// which the user runs the command.
func (cl *Cluster) applyOf(app *source.App, o *manifest.Object) source.Apply {
	stated := cl.checker.options.ServerSide
	switch {
	case app.Route.IsController:
		return app.ApplyOf(o)
	case stated != nil && *stated:
		return source.ApplyServerSide
	case stated != nil && app.Route.RunsHelm:
		return source.ApplyByCreate
	case stated != nil:
		return source.ApplyClientSideStrictly
	case app.Route.RunsHelm && app.Release != nil:
		return source.HelmApply(app.Release.Major)
	}
	return app.ApplyOf(o)
}

// submit admits an object that the user deploys, as its route sends it.
func (cl *Cluster) submit(ctx context.Context, app *source.App, o *manifest.Object) *admit.Admitted {
	apply := cl.applyOf(app, o)
	req := admit.Request{Namespace: cl.Namespace(o.GetNamespace()), DropsUnknownFields: apply.DropsUnknownFields() || spelling.IsExported(o)}
	// An export from a cluster holds these; a request to create does not.
	content := fieldpath.Keys("status").Delete(o.Object)
	for _, key := range []string{"resourceVersion", "managedFields", "deletionTimestamp", "deletionGracePeriodSeconds"} {
		content = fieldpath.Keys("metadata", key).Delete(content)
	}
	refusals := refusalByKustomize(app, o)
	if o = o.Holding(content); apply == source.ApplyServerSide {
		refusals = append(refusals, kube.CheckServerSideApply(o)...)
	}
	if apply.DropsNulls() {
		o = kube.WithoutNulls(o)
	}
	admitted := cl.Chain.Admit(ctx, req, o.Object)
	admitted.Findings = slices.Concat(refusals, admitted.Findings)
	if apply == source.ApplyKubectl && hasNullQuantity(o) {
		admitted.Assumptions = append(admitted.Assumptions, "a null request or limit is assumed to mean 0; a plain `kubectl apply` drops it, which --server-side=false checks")
	}
	return admitted
}

func hasNullQuantity(o *manifest.Object) (found bool) {
	fieldpath.EachMap(o.Object["spec"], func(fields map[string]any) {
		for _, key := range []string{"requests", "limits"} {
			quantities, _ := fields[key].(map[string]any)
			for _, quantity := range quantities {
				found = found || quantity == nil
			}
		}
	})
	return found
}

// refusalByKustomize is for a repeated key in a chart's output, on the routes
// that pass it through Kustomize. Flux does so with every release, to label it.
func refusalByKustomize(app *source.App, o *manifest.Object) []result.Finding {
	repeats := o.Repeats()
	if hook, _ := app.Hook(o); len(repeats) == 0 || repeats[0].Line > 0 || hook != "" && app.LeavesHooks ||
		app.Route.PostRenderer != source.PatchesOnly && app.OverlayDir == "" {
		return nil
	}
	path := repeats[0].Path.String()
	return []result.Finding{{
		Stage: result.StageValidation, Severity: result.Error, Object: o.Ref(), Origin: o.Origin, Path: path,
		Message:    fmt.Sprintf("%s in the chart's output", repeats[0]),
		Hint:       fmt.Sprintf("Helm keeps the last one, but %s refuses the whole release", app.Route.Tool),
		Violations: []result.Violation{{Reason: result.Invalid, Field: path, Path: path}},
	}}
}

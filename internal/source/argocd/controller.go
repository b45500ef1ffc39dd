package argocd

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
)

// settings are those of a chart that the Argo CD which holds the Application renders.
func (a *application) settings(name, namespace string) helm.Settings {
	settings := a.Pool.Settings(a.destination, name, namespace)
	if server := a.Pool.Controller(a.Cluster, "repo-server", "argo"); server != nil && settings.Major == 0 {
		if settings.Major = helm.Helm4; server.Version.LessThan(version.MajorMinor(3, 5)) {
			settings.Major = helm.Helm3
		}
	}
	return settings
}

// applyOf follows the sync options, of which an object's own win.
func (a *application) applyOf(o *manifest.Object) source.Apply {
	own, all := source.Annotation(o, "argocd.argoproj.io/sync-options"), a.spec.SyncPolicy.SyncOptions
	isOn := func(option string) bool {
		return lists(own, option+"=true") || (slices.Contains(all, option+"=true") && !lists(own, option+"=false"))
	}
	switch {
	case isOn("Replace"):
		return source.ApplyByCreate
	case isOn("ServerSideApply"):
		return source.ApplyServerSide
	}
	return source.ApplyClientSide
}

// checkLoadRestriction is for an overlay that reads a file outside a kustomization's
// directory, which Kustomize refuses unless argocd-cm tells it otherwise.
func (a *application) checkLoadRestriction(at fieldpath.Path, app *source.App) error {
	if app.BeyondOverlay == "" {
		return nil
	}
	settings := a.Pool.All(a.Cluster, "ConfigMap")
	for _, found := range settings {
		data, _ := source.Data(found)
		for key, value := range data {
			if strings.HasPrefix(key, "kustomize.buildOptions") && strings.Contains(value, "LoadRestrictionsNone") {
				return nil
			}
		}
	}
	const cure = "--load-restrictor LoadRestrictionsNone in argocd-cm's kustomize.buildOptions"
	problem := fmt.Sprintf("file %q is not in or below the directory of the kustomization that names it", app.BeyondOverlay)
	if len(settings) > 0 {
		return source.At(at, fmt.Errorf("%s, which Argo CD refuses without %s", problem, cure))
	}
	app.Findings = append(app.Findings, result.Finding{
		Stage: result.StageSource, Severity: result.Warning, Origin: a.Locate(at), Object: a.Ref(), Message: problem,
		Hint: "Argo CD cannot build that without " + cure + "; add argocd-cm to the rules to settle it",
	})
	return nil
}

package doctor

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

const helmRelease = "Helm release"

// manager is what deploys an object, and would undo or refuse an edit to it. It is
// a Helm release, an Application, a HelmRelease or a Kustomization, or else zero.
type manager struct{ result.Ref }

func managedBy(kind, namespace, name string) manager {
	return manager{result.Ref{Kind: kind, Namespace: namespace, Name: name}}
}

// releaseOf names the Helm release that holds an object, even one that Flux makes.
func releaseOf(o *manifest.Object) manager {
	if name := source.Annotation(o, "meta.helm.sh/release-name"); name != "" {
		return managedBy(helmRelease, source.Annotation(o, "meta.helm.sh/release-namespace"), name)
	}
	// Helm does not mark its hooks, but charts do.
	if labels := o.GetLabels(); source.Annotation(o, "helm.sh/hook") != "" && labels["app.kubernetes.io/instance"] != "" {
		return managedBy(helmRelease, o.GetNamespace(), labels["app.kubernetes.io/instance"])
	}
	return manager{}
}

func (d *diagnosis) managerOf(ctx context.Context, o *manifest.Object) manager {
	labels := o.GetLabels()
	for _, flux := range [][2]string{{"HelmRelease", "helm.toolkit.fluxcd.io/"}, {"Kustomization", "kustomize.toolkit.fluxcd.io/"}} {
		if name := labels[flux[1]+"name"]; name != "" {
			return managedBy(flux[0], labels[flux[1]+"namespace"], name)
		}
	}
	tracked, _, _ := strings.Cut(source.Annotation(o, "argocd.argoproj.io/tracking-id"), ":")
	for _, name := range []string{tracked, labels["argocd.argoproj.io/instance"]} {
		// An Application outside Argo CD's own namespace is NAMESPACE_NAME.
		if namespace, own, elsewhere := strings.Cut(name, "_"); elsewhere {
			return managedBy("Application", namespace, own)
		} else if name != "" {
			return managedBy("Application", "", name)
		}
	}
	if labels["app.kubernetes.io/instance"] != "" && source.Annotation(o, "meta.helm.sh/release-name") == "" {
		if app, ok := d.applications(ctx)[o.Ref().Unversioned()]; ok {
			return app
		}
	}
	return releaseOf(o)
}

// applications finds Argo CD's Applications by their objects, for an Argo CD that
// marks those with a label which many others set too.
func (d *diagnosis) applications(ctx context.Context) map[result.Ref]manager {
	if d.byApplication != nil {
		return d.byApplication
	}
	d.byApplication = map[result.Ref]manager{}
	apps, err := d.client.List(ctx, schema.GroupKind{Group: "argoproj.io", Kind: "Application"}, "")
	if err != nil {
		d.notes = append(d.notes, "Argo CD may deploy some of these objects, since podtailor could not "+err.Error())
	}
	for _, app := range apps {
		resources, _ := statusPath.Key("resources").Get(app.Object)
		fieldpath.EachMap(resources, func(fields map[string]any) {
			text := func(key string) string { value, _ := fields[key].(string); return value }
			d.byApplication[result.Ref{Kind: text("kind"), Namespace: text("namespace"), Name: text("name")}] = managedBy("Application", app.GetNamespace(), app.GetName())
		})
	}
	return d.byApplication
}

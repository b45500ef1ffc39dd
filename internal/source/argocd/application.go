// Package argocd renders Applications and ApplicationSets as Argo CD would, but
// without its servers.
//
// What needs a server or a plugin is undecided. Helm's tests and rollback hooks are
// left out, since Argo CD never makes them.
package argocd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/kustomize"
)

const group = "argoproj.io"

// Source implements source.Source.
type Source struct {
	Env      *source.Env
	Overlays *kustomize.Builder

	// registered holds the cluster that each Secret stands for.
	registered memo.Map[*manifest.Object, *cluster]
}

// Recognise implements source.Source.
func (*Source) Recognise(t source.Target) (source.Outline, bool) {
	d := t.Declared
	if d == nil || d.Group() != group || source.DeclaringGroups[d.GetKind()] != group {
		return source.Outline{}, false
	}
	spec, _ := d.Object.Object["spec"].(map[string]any)
	o := source.Outline{Kind: d.GetKind(), Deploys: true}
	if o.Kind == "ApplicationSet" {
		// Another app may yet register a cluster.
		o.Turn, o.Partial = source.TurnWaiting, spec["generators"] == nil || spec["template"] == nil
	} else {
		o.Partial = spec["project"] == nil && spec["destination"] == nil
		// One that may install Argo CD goes first, to show which version renders the rest.
		if !strings.Contains(d.GetName(), "argo") {
			o.Turn = source.TurnRoots
		}
	}
	return o, true
}

// Render implements source.Source.
func (s *Source) Render(ctx context.Context, t source.Target, pool *source.Pool) []*source.App {
	r := &renderer{Source: s, Pool: pool}
	if t.Declared.GetKind() == "ApplicationSet" {
		return []*source.App{r.generateAll(ctx, t.Declared)}
	}
	return r.application(ctx, t.Declared)
}

// renderer renders one object. The pool tells it which clusters Argo CD knows.
type renderer struct {
	*Source
	Pool *source.Pool
}

type applicationSpec struct {
	Project     string `json:"project"`
	Destination struct {
		Server    string `json:"server"`
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"destination"`
	Source     map[string]any   `json:"source"`
	Sources    []map[string]any `json:"sources"`
	SyncPolicy struct {
		SyncOptions              []string       `json:"syncOptions"`
		ManagedNamespaceMetadata map[string]any `json:"managedNamespaceMetadata"`
	} `json:"syncPolicy"`
	SourceHydrator struct {
		DrySource map[string]any `json:"drySource"`
	} `json:"sourceHydrator"`
}

// application is one Application while it is rendered.
type application struct {
	*renderer
	*source.Declared
	spec    applicationSpec
	sources []*appSource
	// destination is the cluster that it deploys to.
	destination string
}

// application returns an app for each of an Application's sources, and one more
// for each chart that a Kustomize source holds.
func (r *renderer) application(ctx context.Context, d *source.Declared) []*source.App {
	a := &application{renderer: r, Declared: d}
	var apps []*source.App
	if err := a.decode(); err != nil {
		apps = []*source.App{{}}
		apps[0].Fail(d, err)
	}
	a.destination = a.cluster()
	for _, s := range a.sources {
		if s.Ref == "" || s.Path != "" || s.Chart != "" {
			apps = append(apps, a.render(ctx, s)...)
		}
	}
	if len(apps) == 0 {
		apps = []*source.App{{}}
	}
	seen := map[result.Ref]bool{}
	// Of two objects with one name, the later is deployed.
	for _, app := range slices.Backward(apps) {
		app.Name, app.Cluster, app.Route, app.Namespace = d.GetName(), a.destination, source.ArgoCD, a.namespace()
		app.Origin, app.ObjectApply = d.Locate(nil), a.applyOf
		var kept []*manifest.Object
		for _, o := range slices.Backward(app.Objects) {
			id := identity(o, app.Namespace)
			if !isIgnored(o) && !seen[id] {
				kept = append(kept, o)
			}
			seen[id] = o.GetName() != ""
		}
		slices.Reverse(kept)
		app.Objects = kept
	}
	if namespace := a.managedNamespace(); namespace != nil {
		apps[0].Objects = append([]*manifest.Object{namespace}, apps[0].Objects...)
	}
	return apps
}

func identity(o *manifest.Object, namespace string) result.Ref {
	return result.Ref{APIVersion: o.Group(), Kind: o.GetKind(), Namespace: cmp.Or(o.GetNamespace(), namespace), Name: o.GetName()}
}

func (a *application) decode() error {
	if err := a.Spec(&a.spec); err != nil {
		return err
	}
	spec := fieldpath.Keys("spec")
	var sources []*appSource
	switch {
	case a.spec.SourceHydrator.DrySource != nil:
		sources = append(sources, &appSource{at: spec.Key("sourceHydrator", "drySource"), content: a.spec.SourceHydrator.DrySource})
	case len(a.spec.Sources) > 0:
		for i, content := range a.spec.Sources {
			sources = append(sources, &appSource{at: spec.Key("sources").Index(i), content: content})
		}
	case a.spec.Source != nil:
		sources = append(sources, &appSource{at: spec.Key("source"), content: a.spec.Source})
	default:
		return source.At(spec, errors.New("it has neither source nor sources"))
	}
	for _, s := range sources {
		s.normalize()
		if err := s.decode(); err != nil {
			return err
		}
	}
	a.sources = sources
	return nil
}

func (a *application) namespace() string {
	return cmp.Or(a.spec.Destination.Namespace, a.Env.Namespace)
}

// cluster is the destination's name where one is known, else its address. Argo
// CD's own cluster is the one that holds the Application.
func (a *application) cluster() string {
	to := a.spec.Destination
	if to.Name == inCluster || strings.TrimSuffix(to.Server, "/") == inClusterServer {
		return a.Cluster
	}
	clusters, _ := a.clusters(a.Cluster)
	for _, known := range clusters {
		if known.name == to.Name && known.server == inClusterServer {
			return a.Cluster
		}
		if to.Server != "" && known.server == to.Server {
			return known.name
		}
	}
	return cmp.Or(to.Name, to.Server, a.Cluster)
}

// managedNamespace is the Namespace that Argo CD makes with labels, which may
// set a Pod Security level.
func (a *application) managedNamespace() *manifest.Object {
	policy := a.spec.SyncPolicy
	if len(policy.ManagedNamespaceMetadata) == 0 || !slices.Contains(policy.SyncOptions, "CreateNamespace=true") {
		return nil
	}
	metadata := fieldpath.Keys("name").Set(policy.ManagedNamespaceMetadata, a.namespace())
	origin := a.Locate(fieldpath.Keys("spec", "syncPolicy", "managedNamespaceMetadata"))
	return manifest.New(map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}, origin)
}

// Package flux renders HelmReleases, Kustomizations and ResourceSets as Flux's
// controllers would, but without a cluster.
//
// What they refer to by name, such as a repository or a ConfigMap, is looked up
// among the other inputs. When it is not there, the app is undecided.
package flux

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/kustomize"
)

// Source implements source.Source.
type Source struct {
	Env      *source.Env
	Overlays *kustomize.Builder
}

// Recognise implements source.Source.
func (s Source) Recognise(t source.Target) (source.Outline, bool) {
	d := t.Declared
	if d == nil || d.Group() != source.DeclaringGroups[d.GetKind()] || !strings.Contains(d.Group(), "fluxcd.") {
		return source.Outline{}, false
	}
	o := source.Outline{Kind: d.GetKind(), Turn: source.TurnWaiting, Deploys: true, SyncsItself: true}
	spec := func(keys ...string) string { return source.String(d.Object, append([]string{"spec"}, keys...)...) }
	switch o.Kind {
	case "HelmRelease":
		if o.Turn, o.Deploys = source.TurnReleases, false; strings.Contains(d.GetName(), "flux") {
			o.Turn = source.TurnControllers
		}
		o.Partial = spec("chartRef", "name") == "" && spec("chart", "spec", "sourceRef", "name") == ""
	case "Kustomization":
		o.Partial, o.Names = spec("sourceRef", "name") == "", []string{filepath.Join(d.Home.Root, spec("path"))}
		parsed := sync.OnceValues(func() (spec kustomizationSpec, err error) {
			err = d.Spec(&spec)
			return spec, err
		})
		o.Ready = func(pool *source.Pool) bool {
			spec, err := parsed()
			return err != nil || renderer{s, pool.For(d)}.ready(d, spec)
		}
	}
	return o, true
}

// Render implements source.Source.
func (s Source) Render(ctx context.Context, t source.Target, pool *source.Pool) []*source.App {
	switch r, d := (renderer{s, pool}), t.Declared; d.GetKind() {
	case "HelmRelease":
		return []*source.App{r.release(ctx, d)}
	case "ResourceSet":
		return []*source.App{r.resourceSet(ctx, d)}
	default:
		return r.kustomization(ctx, d)
	}
}

// renderer renders one object. The pool holds what it refers to.
type renderer struct {
	Source
	Pool *source.Pool
}

type reference struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

func (r reference) String() string { return fmt.Sprintf("%s %s/%s", r.Kind, r.Namespace, r.Name) }

// from fills in the namespace of the object that refers.
func (r reference) from(namespace string) reference {
	r.Namespace = cmp.Or(r.Namespace, namespace)
	return r
}

func (r renderer) find(d *source.Declared, ref reference) *manifest.Object {
	return r.Pool.Find(d, ref.Kind, ref.from(d.GetNamespace()).Namespace, ref.Name)
}

func assumedAbsent(ref reference) string {
	return fmt.Sprintf("the optional %s is not among the inputs, and is assumed to be absent", ref)
}

// removedPatches are fields that only the API's beta versions have.
type removedPatches struct {
	StrategicMerge []any `json:"patchesStrategicMerge"`
	JSON6902       []any `json:"patchesJson6902"`
}

func (p removedPatches) checkPatches() error {
	if len(p.StrategicMerge)+len(p.JSON6902) > 0 {
		return source.Undecided("it has patchesStrategicMerge or patchesJson6902, which Flux has removed; restate them as patches")
	}
	return nil
}

// shared are the fields that both kinds have.
type shared struct {
	TargetNamespace string `json:"targetNamespace"`
	CommonMetadata  struct {
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	} `json:"commonMetadata"`
	KubeConfig *struct {
		SecretRef    reference `json:"secretRef"`
		ConfigMapRef reference `json:"configMapRef"`
	} `json:"kubeConfig"`
}

// cluster is the one that holds the declaration, unless it deploys to another,
// which is then known only by the name of its credentials.
func (s shared) cluster(d *source.Declared) string {
	if s.KubeConfig == nil {
		return d.Cluster
	}
	return cmp.Or(s.KubeConfig.SecretRef.Name, s.KubeConfig.ConfigMapRef.Name, d.Cluster)
}

// withCommon adds commonMetadata. It goes on objects, and not on their pods.
func (s shared) withCommon(object *manifest.Object) *manifest.Object {
	for field, entries := range map[string]map[string]string{"labels": s.CommonMetadata.Labels, "annotations": s.CommonMetadata.Annotations} {
		for key, value := range entries {
			object = object.With(fieldpath.Keys("metadata", field, key), value)
		}
	}
	return object
}

// label adds commonMetadata and the labels that name the declaration.
func (s shared) label(d *source.Declared, object *manifest.Object) *manifest.Object {
	labels := fieldpath.Keys("metadata", "labels")
	return s.withCommon(object).With(labels.Key(d.Group()+"/name"), d.GetName()).With(labels.Key(d.Group()+"/namespace"), d.GetNamespace())
}

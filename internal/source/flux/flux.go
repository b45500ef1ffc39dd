// Package flux renders HelmReleases and Kustomizations as Flux's controllers
// would, but without a cluster.
//
// What they refer to by name, such as a repository or a ConfigMap, is looked up
// among the other inputs. When it is not there, the app is undecided. It imports
// source and the packages below it.
package flux

import (
	"cmp"
	"fmt"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/kustomize"
)

// IsRelease reports whether an object is a HelmRelease.
func IsRelease(o *manifest.Object) bool {
	return o.GetKind() == "HelmRelease" && o.Group() == "helm.toolkit.fluxcd.io"
}

// IsKustomization reports whether an object is one of Flux's Kustomizations.
func IsKustomization(o *manifest.Object) bool {
	return o.GetKind() == "Kustomization" && o.Group() == "kustomize.toolkit.fluxcd.io"
}

// Renderer renders. The pool holds what declarations refer to.
type Renderer struct {
	Env      *source.Env
	Overlays *kustomize.Builder
	Pool     *source.Pool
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

func (r Renderer) find(d *source.Declared, ref reference) *manifest.Object {
	return r.Pool.Find(d, ref.Kind, ref.from(d.GetNamespace()).Namespace, ref.Name)
}

func takenAsAbsent(ref reference) string {
	return fmt.Sprintf("the optional %s is not among the inputs, and is taken to be absent", ref)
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

// label adds commonMetadata and the labels that name the declaration. They go on
// objects, and not on their pods.
func (s shared) label(d *source.Declared, object *manifest.Object) *manifest.Object {
	for field, entries := range map[string]map[string]string{"labels": s.CommonMetadata.Labels, "annotations": s.CommonMetadata.Annotations} {
		for key, value := range entries {
			object = object.With(fieldpath.Keys("metadata", field, key), value)
		}
	}
	labels := fieldpath.Keys("metadata", "labels")
	return object.With(labels.Key(d.Group()+"/name"), d.GetName()).With(labels.Key(d.Group()+"/namespace"), d.GetNamespace())
}

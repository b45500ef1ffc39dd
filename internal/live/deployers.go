package live

import (
	"context"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// takeDeployers adds what tells how Argo CD and Flux render: the images and feature
// gates of their controllers, and Argo CD's options for Kustomize.
func (rd *reader) takeDeployers(ctx context.Context, _ *rules.Set) error {
	hasArgoCD := false
	for _, o := range rd.workloads[schema.GroupKind{Group: appsv1.GroupName, Kind: "Deployment"}] {
		isArgoCD := strings.HasSuffix(o.GetName(), "repo-server")
		var deployment appsv1.Deployment
		if !isArgoCD && !strings.HasSuffix(o.GetName(), "helm-controller") || o.Decode(&deployment) != nil {
			continue
		}
		var containers []corev1.Container
		for _, c := range deployment.Spec.Template.Spec.Containers {
			gates := slices.DeleteFunc(c.Args, func(arg string) bool { return !strings.HasPrefix(arg, "--feature-gates=") })
			containers = append(containers, corev1.Container{Name: c.Name, Image: c.Image, Args: gates})
		}
		var outline []any
		if err := manifest.Convert(containers, &outline); err != nil {
			return err
		}
		rd.keep(o.With(fieldpath.Keys("spec"), fieldpath.Keys("template", "spec", "containers").Set(nil, outline)))
		hasArgoCD = hasArgoCD || isArgoCD
	}
	if !hasArgoCD {
		return nil
	}
	settings, _, err := rd.read(ctx, configMapKind, role{result.StageSource, true}, func(o *manifest.Object) bool { return o.GetName() == "argocd-cm" })
	for _, o := range settings {
		// Its other keys may hold credentials.
		data, _ := o.Object["data"].(map[string]any)
		maps.DeleteFunc(data, func(key string, _ any) bool { return !strings.HasPrefix(key, "kustomize.buildOptions") })
		rd.keep(o)
	}
	return err
}

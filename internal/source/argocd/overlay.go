package argocd

import (
	"cmp"
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/kustomize"
)

type kustomizeSpec struct {
	versions
	Namespace  string   `json:"namespace"`
	NamePrefix string   `json:"namePrefix"`
	NameSuffix string   `json:"nameSuffix"`
	Images     []string `json:"images"`
	Replicas   []struct {
		Name  string             `json:"name"`
		Count intstr.IntOrString `json:"count"`
	} `json:"replicas"`
	CommonLabels              map[string]string `json:"commonLabels"`
	LabelWithoutSelector      bool              `json:"labelWithoutSelector"`
	LabelIncludeTemplates     bool              `json:"labelIncludeTemplates"`
	CommonAnnotations         map[string]string `json:"commonAnnotations"`
	CommonAnnotationsEnvsubst bool              `json:"commonAnnotationsEnvsubst"`
	Patches                   []types.Patch     `json:"patches"`
	Components                []string          `json:"components"`
	IgnoreMissingComponents   bool              `json:"ignoreMissingComponents"`
}

func (a *application) renderOverlay(ctx context.Context, s *appSource, app *source.App) ([]*source.App, error) {
	k := cmp.Or(s.Kustomize, &kustomizeSpec{})
	request := kustomize.Request{Tree: s.tree, Dir: s.dir, Charts: k.over(a.settings("", a.namespace())), Extra: types.Kustomization{
		Namespace: k.Namespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix, CommonAnnotations: k.CommonAnnotations, Patches: k.Patches,
	}}
	request.AddComponents(k.Components, k.IgnoreMissingComponents)
	extra := &request.Extra
	for _, image := range k.Images {
		extra.Images = append(extra.Images, parseImage(a.expand(s, image)))
	}
	for _, replicas := range k.Replicas {
		extra.Replicas = append(extra.Replicas, types.Replica{Name: replicas.Name, Count: int64(replicas.Count.IntValue())})
	}
	if len(k.CommonLabels) > 0 {
		extra.Labels = []types.Label{{Pairs: a.expandAll(s, k.CommonLabels), IncludeSelectors: !k.LabelWithoutSelector, IncludeTemplates: k.LabelIncludeTemplates}}
	}
	if k.CommonAnnotationsEnvsubst {
		extra.CommonAnnotations = a.expandAll(s, k.CommonAnnotations)
	}
	charts, err := a.Overlays.BuildFor(ctx, request, app, a.Declared, s.at.Key("kustomize", "patches"))
	return charts, cmp.Or(err, a.checkLoadRestriction(s.at.Key("path"), app))
}

func (a *application) expandAll(s *appSource, entries map[string]string) map[string]string {
	expanded := map[string]string{}
	for key, value := range entries {
		expanded[key] = a.expand(s, value)
	}
	return expanded
}

// parseImage reads an argument of `kustomize edit set image`.
func parseImage(text string) types.Image {
	name, replacement, renamed := strings.Cut(text, "=")
	if !renamed {
		replacement = text
	}
	var image types.Image
	replacement, image.Digest, _ = strings.Cut(replacement, "@")
	if i := strings.LastIndex(replacement, ":"); i > strings.LastIndex(replacement, "/") {
		replacement, image.NewTag = replacement[:i], replacement[i+1:]
	}
	if image.Name = replacement; renamed {
		image.Name, image.NewName = name, replacement
	}
	return image
}

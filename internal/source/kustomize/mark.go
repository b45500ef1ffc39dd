package kustomize

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// markKey is the annotation by which an object is known again after a build. With
// this prefix it outlasts a JSON patch. Kustomize's own originAnnotations take time
// that grows with the objects times the square of the patches.
const markKey = "internal.config.kubernetes.io/podtailor-origin"

// origin is where a built object came from.
type origin struct {
	// file is as users see it. Base is nil for what a generator there makes.
	file string
	base *manifest.Object
	// app is set for the output of a chart.
	app *source.App
}

// mark returns the value that stands for an origin.
func (v *view) mark(o origin) string {
	v.origins = append(v.origins, o)
	return strconv.Itoa(len(v.origins) - 1)
}

// marked returns an object's JSON with a mark.
func marked(object *manifest.Object, mark string) ([]byte, error) {
	return json.Marshal(object.With(fieldpath.Keys("metadata", "annotations", markKey), mark).Object)
}

// markable is one resource of a file, as text with blankMark where its mark goes.
type markable struct {
	ref  result.Ref
	text string
}

const blankMark = "'podtailor-blank-mark'"

// markFile returns a file of resources with a mark on each.
func (v *view) markFile(name string, data []byte, objects []*manifest.Object) ([]byte, error) {
	byRef := map[result.Ref]*manifest.Object{}
	for _, object := range objects {
		byRef[object.Ref()] = object
	}
	// Many overlays share a base.
	resources, err := v.markables.Get(sha256.Sum256(data), func() ([]markable, error) { return readMarkables(data) })
	var out bytes.Buffer
	for _, r := range resources {
		out.WriteString("---\n" + strings.Replace(r.text, blankMark, "'"+v.mark(origin{file: name, base: byRef[r.ref]})+"'", 1))
	}
	return out.Bytes(), err
}

// readMarkables uses Kustomize's parser, so that scalars mean what they would have meant.
func readMarkables(data []byte) ([]markable, error) {
	nodes, err := provider.NewDefaultDepProvider().GetResourceFactory().RNodesFromBytes(data)
	if err != nil {
		return nil, err
	}
	resources := make([]markable, len(nodes))
	for i, node := range nodes {
		resources[i].ref = result.Ref{APIVersion: node.GetApiVersion(), Kind: node.GetKind(), Namespace: node.GetNamespace(), Name: node.GetName()}
		if err := node.PipeE(kyaml.SetAnnotation(markKey, strings.Trim(blankMark, "'"))); err != nil {
			return nil, err
		}
		if resources[i].text, err = node.String(); err != nil {
			return nil, err
		}
	}
	return resources, nil
}

// markGenerated has a kustomization's generators mark what they make.
func (v *view) markGenerated(name string, k *types.Kustomization) {
	if k.GeneratorOptions == nil {
		k.GeneratorOptions = &types.GeneratorOptions{}
	}
	if k.GeneratorOptions.Annotations == nil {
		k.GeneratorOptions.Annotations = map[string]string{}
	}
	k.GeneratorOptions.Annotations[markKey] = v.mark(origin{file: name})
}

// takeMark returns an object's mark as a position below n, or -1 if a patch has
// replaced it, and its content without the annotations that a build needed.
func takeMark(object *manifest.Object, n int) (int, map[string]any) {
	annotations, content := fieldpath.Keys("metadata", "annotations"), object.Object
	for _, key := range []string{markKey, konfig.HelmGeneratedAnnotation} {
		content = annotations.Key(key).Delete(content)
	}
	if left, _ := annotations.Get(content); isEmptyMap(left) {
		content = annotations.Delete(content)
	}
	if i, err := strconv.Atoi(source.Annotation(object, markKey)); err == nil && i >= 0 && i < n {
		return i, content
	}
	return -1, content
}

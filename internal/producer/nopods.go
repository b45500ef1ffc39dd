package producer

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/format"
)

//go:embed nopods.yaml
var noPodsFile []byte

var builtInNoPods = sync.OnceValue(func() format.Spec {
	var doc format.Document
	_ = yaml.Unmarshal(noPodsFile, &doc) // a test validates it
	return doc.Spec
})

// MakesNoPods reports whether a custom kind is listed as causing no pod, or has a
// CRD with no field by which a pod could be described.
func (c *Catalogue) MakesNoPods(kind schema.GroupKind) bool {
	if slices.ContainsFunc(append(slices.Clone(c.noPods), builtInNoPods()), func(s format.Spec) bool {
		return slices.Contains(s.NoPods[kind.Group], kind.Kind) || slices.Contains(s.NoPods[kind.Group], "*")
	}) {
		return true
	}
	crd := c.set.CRD(kind)
	return crd != nil && c.byOwner[kind] == nil && !mayDescribePods(crd)
}

// AddsNoContainers reports whether a MutatingWebhookConfiguration is known to add none.
func (c *Catalogue) AddsNoContainers(configuration string) bool {
	return slices.ContainsFunc(append(slices.Clone(c.noPods), builtInNoPods()), func(s format.Spec) bool {
		return slices.ContainsFunc(s.NoContainers, func(name string) bool { return strings.Contains(configuration, name) })
	})
}

// podWords occur in the names of the fields that size, place, count or start pods.
var podWords = []string{
	"affinity", "chart", "container", "cron", "deployment", "image", "instances", "job", "nodeselector", "pod", "replica",
	"resources", "schedule", "serviceaccount", "size", "statefulset", "storage", "template", "toleration", "version",
}

func mayDescribePods(crd *manifest.Object) bool {
	value, _ := fieldpath.Keys("spec", "versions").Get(crd.Object)
	versions, _ := value.([]any)
	return len(versions) == 0 || slices.ContainsFunc(versions, func(version any) bool {
		spec, _ := fieldpath.Keys("schema", "openAPIV3Schema", "properties", "spec").Get(version)
		fields, _ := fieldpath.Keys("properties").Get(spec)
		// A schema that names no field, or leaves some open, rules nothing out.
		may := fields == nil
		fieldpath.EachMap(spec, func(node map[string]any) {
			may = may || node["x-kubernetes-preserve-unknown-fields"] == true
			properties, _ := node["properties"].(map[string]any)
			for name := range properties {
				name = strings.ToLower(name)
				may = may || name != "apiversion" && slices.ContainsFunc(podWords, func(word string) bool { return strings.Contains(name, word) })
			}
		})
		return may
	})
}

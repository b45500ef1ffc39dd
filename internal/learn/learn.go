// Package learn writes PodProducers from what a cluster runs: custom resources
// with the workloads and pods that they own, and pods with the templates that they
// came from.
//
// For each field of a pod it looks for the simplest account that fits every
// example: a copy of a field of the resource, a default, or a constant. What fits
// none is marked unknown. Variables, arguments and commands are never copied.
package learn

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/rules"
)

// Learnt is what a cluster's objects show.
type Learnt struct {
	// Text holds the producers, as YAML.
	Text []byte
	// Kinds are those of the operators among them.
	Kinds []schema.GroupKind
	// Known lists the producers that made learning needless, and Skipped says what else was left out.
	Known, Skipped []string
}

// Objects returns the producers as objects.
func (l Learnt) Objects() ([]*manifest.Object, error) { return manifest.Read("learnt", l.Text) }

// From learns the operators and injectors that the catalogue lacks.
func From(objects []*manifest.Object, catalogue *producer.Catalogue) (Learnt, error) {
	c := newCluster(objects, catalogue)
	documents := c.injectors()
	documents = append(c.operators(), documents...)
	var text bytes.Buffer
	for _, d := range documents {
		if err := d.write(&text); err != nil {
			return Learnt{}, fmt.Errorf("write the producer %s: %w", d.name, err)
		}
	}
	return Learnt{Text: text.Bytes(), Kinds: c.kinds, Known: slices.Sorted(maps.Keys(c.known)), Skipped: c.skipped}, nil
}

// cluster is the objects, with what has been found out about them.
type cluster struct {
	*rules.Set
	catalogue *producer.Catalogue
	// injected holds the names of the containers that admission added to any pod.
	injected map[string]bool
	known    map[string]bool
	kinds    []schema.GroupKind
	skipped  []string
}

func newCluster(objects []*manifest.Object, catalogue *producer.Catalogue) *cluster {
	var skipped []string
	objects = slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool {
		if hasUnnamedContainer(o) {
			skipped = append(skipped, fmt.Sprintf("%s has a container without a name, which no cluster stores", o.Ref()))
			return true
		}
		return o.GetDeletionTimestamp() != nil
	})
	// The result must not depend on the order of a list.
	slices.SortStableFunc(objects, func(a, b *manifest.Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return &cluster{Set: rules.New(objects...), catalogue: catalogue, injected: map[string]bool{}, known: map[string]bool{}, skipped: skipped}
}

func hasUnnamedContainer(o *manifest.Object) bool {
	if !IsWorkload(o) {
		return false
	}
	pod, _ := predict.TemplatePath(o.GetKind()).Get(o.Object)
	return slices.ContainsFunc(containersOf(mapAt(pod)), func(c any) bool { return textAt(c, "name") == "" })
}

// get follows map keys.
func get(root any, keys ...string) any {
	value, _ := fieldpath.Keys(keys...).Get(root)
	return value
}

func textAt(root any, keys ...string) string {
	text, _ := get(root, keys...).(string)
	return text
}

func listAt(root any, keys ...string) []any {
	list, _ := get(root, keys...).([]any)
	return list
}

func mapAt(root any, keys ...string) map[string]any {
	fields, _ := get(root, keys...).(map[string]any)
	return fields
}

package e2e

import (
	"fmt"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/quantity"
)

// A server parses and prints the quantities of a built-in kind, as an operator
// does. An emptyDir's size is one that it does not round.
func TestRespellingAgreesWithTheServer(t *testing.T) {
	const count = 2000
	c := sharedCluster(t)
	newNamespace(t, c, "respelling")
	spellings := rapid.StringMatching(`[0-9]{1,6}(000)?(\.[0-9]{1,6})?([numkMGT]|[KMGT]i|[eE][+-]?[0-9])?`)

	stored := func(name string, texts []string) []string {
		var volumes []any
		for i, text := range texts {
			volumes = append(volumes, map[string]any{"name": fmt.Sprint("v", i), "emptyDir": map[string]any{"sizeLimit": text}})
		}
		object := &unstructured.Unstructured{Object: fieldpath.Keys("template", "spec").Set(
			map[string]any{"apiVersion": "v1", "kind": "PodTemplate", "metadata": map[string]any{"name": name}},
			map[string]any{"volumes": volumes, "containers": []any{map[string]any{"name": "app", "image": "app"}}},
		)}
		client, err := c.Resource(t.Context(), object, "respelling")
		must(t, err)
		_, err = client.Create(t.Context(), object, metav1.CreateOptions{})
		must(t, err)
		object, err = client.Get(t.Context(), name, metav1.GetOptions{})
		must(t, err)
		var out []string
		for _, found := range quantity.Find(object.Object, nil) {
			out = append(out, quantity.Text(found.Value))
		}
		if len(out) != len(texts) {
			t.Fatalf("found %d of %d quantities", len(out), len(texts))
		}
		return out
	}

	var written, stable []string
	for seed := range count {
		text := spellings.Example(seed)
		spelling, err := quantity.Respell(text)
		must(t, err)
		written, stable = append(written, text), append(stable, spelling.Stable)
	}
	fromWritten, fromStable := stored("written", written), stored("stable", stable)
	respelled := 0
	for i, text := range written {
		if value := resource.MustParse(fromWritten[i]); value.Cmp(resource.MustParse(stable[i])) != 0 {
			t.Errorf("the server reads %s as %s, and it was respelled %s", text, fromWritten[i], stable[i])
		}
		if fromStable[i] != stable[i] || !reflect.DeepEqual(resource.MustParse(stable[i]), resource.MustParse(fromStable[i])) {
			t.Errorf("the server changes %s into %s", stable[i], fromStable[i])
		}
		if (text == stable[i]) != (text == fromWritten[i]) {
			t.Errorf("the server makes %s of %s, and podtailor %s", fromWritten[i], text, stable[i])
		}
		if text != stable[i] {
			respelled++
		}
	}
	if t.Logf("%d of %d spellings were not stable", respelled, count); respelled < count/10 {
		t.Error("too few to show anything")
	}
}

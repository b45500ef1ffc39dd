package helm_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSchemaReachesNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema reached the network") }))
	defer server.Close()
	strict := filepath.Join(t.TempDir(), "strict.json")
	if err := os.WriteFile(strict, []byte("false"), 0o644); err != nil {
		t.Fatal(err)
	}
	r, err := release(t, map[string]string{
		"values.schema.json": fmt.Sprintf(`{"properties": {"a": {"$ref": "%s/k8s.json#/definitions/x"}, "b": {"$ref": "file://%s"}, "c": {"type": "number"}}}`, server.URL, strict),
		"templates/a.yaml":   `{{ $_ := lookup "v1" "Secret" "n" "a" }}`,
	}, "{a: 1, b: 1, c: 1}")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		fmt.Sprintf("the values schema of chart c refers to file://%s, %s/k8s.json; that part is not checked", strict, server.URL),
		"chart c looks up Secret in the cluster; rendered as if it found none, unless --live --allow-lookup asks the cluster",
	}
	if diff := cmp.Diff(want, r.Assumptions); diff != "" {
		t.Error(diff)
	}
	if _, err := r.Render(t.Context(), map[string]any{"c": "text"}); err == nil {
		t.Error("the rest of the schema is not checked")
	}
	if _, err := r.Probe(t.Context(), map[string]any{"c": "text"}); err != nil {
		t.Errorf("a probe met the schema: %v", err)
	}
}

func TestUncheckedReferencesRefuseNothing(t *testing.T) {
	r, err := release(t, map[string]string{"values.schema.json": `{
		"$defs": {"far": {"$ref": "other.json"}},
		"additionalProperties": false,
		"properties": {
			"one": {"oneOf": [{"$ref": "#/$defs/far"}, {"type": "string"}]},
			"not": {"not": {"$ref": "other.json"}},
			"if": {"if": {"$dynamicRef": "other.json"}, "then": false},
			"closed": {"$ref": "other.json", "unevaluatedProperties": false},
			"quoted": {"const": {"$ref": "data.json"}},
			"near": {"not": {"type": "string"}}
		}}`}, `{one: a, not: a, if: a, closed: {a: 1}, quoted: {$ref: data.json}}`)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"the values schema of chart c refers to other.json; that part is not checked"}, r.Assumptions); diff != "" {
		t.Error(diff)
	}
	if _, err := r.Render(t.Context(), map[string]any{"near": "text"}); err == nil {
		t.Error("a keyword without a reference is not checked")
	}
}

package config_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/config"
	"podtailor.dev/podtailor/internal/workspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The manual's example uses every field, so it ties schema, reader and docs together.
func TestManualSchemaAndReaderAgree(t *testing.T) {
	_, example, _ := strings.Cut(string(must(os.ReadFile("../../docs/config.md"))), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	var content map[string]any
	if err := yaml.Unmarshal([]byte(example), &content); err != nil {
		t.Fatal(err)
	}
	schema := must(jsonschema.NewCompiler().Compile("../../schemas/config.schema.json"))
	if err := schema.Validate(content); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(maps.Keys(content))); diff != "" {
		t.Errorf("-schema +example:\n%s", diff)
	}

	path := filepath.Join(t.TempDir(), config.FileName)
	c := must(config.Load(workspace.New(nil).With(path, []byte(example)), path))
	for field, value := range reflect.ValueOf(*c).Fields() {
		if value.IsZero() {
			t.Errorf("the example does not set %s", field.Name)
		}
	}
	if want := filepath.Join(filepath.Dir(path), "rules", "common"); c.Rules[0] != want {
		t.Errorf("got rules %q, want %q", c.Rules[0], want)
	}
}

func TestFoundConfigCannotFollowALinkOut(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Symlink(t.TempDir(), "rules"); err != nil {
		t.Skip(err)
	}
	if err := os.WriteFile(config.FileName, []byte("\ufeff---\r\nrules: [rules]\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const want = `read config ".podtailor.yaml": line 2: rules[0] leads out of the config's directory; pass the file with --config to allow that`
	if _, err := config.Find(workspace.New(nil), nil); fmt.Sprint(err) != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
	if _, err := config.Load(workspace.New(nil), config.FileName); err != nil {
		t.Error(err)
	}
}

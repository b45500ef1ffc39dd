package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// withNamespaces adds the pods' namespaces, which the suites take to have no labels.
func withNamespaces(objects, pods []*manifest.Object) []*manifest.Object {
	var bare []*manifest.Object
	for _, pod := range pods {
		bare = append(bare, namespace(pod.GetNamespace(), nil))
	}
	set := rules.New(append(bare, objects...)...)
	return set.Place(set.All(), corev1.NamespaceDefault)
}

func namespace(name string, labels map[string]string) *manifest.Object {
	o := manifest.New(map[string]any{"apiVersion": "v1", "kind": "Namespace"}, result.Origin{})
	o.SetName(name)
	o.SetLabels(labels)
	return o
}

// suites lists the files of a name under a checkout, or skips the test.
func suites(t *testing.T, variable, pattern string) (root string, files []string) {
	t.Helper()
	if root = os.Getenv(variable); root == "" {
		t.Skipf("%s is not set", variable)
	}
	for depth := range 5 {
		found, err := filepath.Glob(filepath.Join(root, strings.Repeat("*/", depth), pattern))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, found...)
	}
	return root + string(filepath.Separator), files
}

func parse(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, dir string, names ...string) []*manifest.Object {
	t.Helper()
	var all []*manifest.Object
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		objects, err := manifest.Read(name, data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		all = append(all, objects...)
	}
	return all
}

func save(t *testing.T, objects []*manifest.Object) string {
	t.Helper()
	text := ""
	for _, o := range objects {
		data, err := json.Marshal(o.Object)
		if err != nil {
			t.Fatal(err)
		}
		text += fmt.Sprintf("---\n%s\n", data)
	}
	path := filepath.Join(t.TempDir(), "objects.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

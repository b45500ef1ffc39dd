package manifest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

const pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n"

func read(t *testing.T, text string) []*manifest.Object {
	t.Helper()
	objects, err := manifest.Read("f.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func TestReadFormsOfOnePod(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(pod)
	if err != nil {
		t.Fatal(err)
	}
	want := read(t, pod)[0].Object
	for name, c := range map[string]struct {
		text string
		line int
	}{
		"BOM and CRLF":    {"\ufeff" + strings.ReplaceAll("---\n"+pod, "\n", "\r\n"), 2},
		"CR":              {strings.ReplaceAll("# a\n---\n"+pod, "\n", "\r"), 3},
		"UTF-16":          {utf16, 1},
		"empty documents": {"# a\n---\n--- # b\n\n# c\n" + pod + "...\n---\n# end", 6},
		"directive":       {"%YAML 1.1\n---\n" + pod, 3},
		"JSON":            {"\n{\n\t\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"web\"}}", 2},
		"flow style":      {"{apiVersion: v1, kind: Pod, metadata: {name: web}}", 1},
		"merge key":       {"<<: {apiVersion: v1, kind: Pod}\nmetadata: {name: &n web}", 1},
		"List":            {"apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: web}}", 4},
		"typed list":      {"apiVersion: v1\nkind: PodList\nitems:\n\n- metadata: {name: web}", 5},
	} {
		t.Run(name, func(t *testing.T) {
			objects := read(t, c.text)
			if len(objects) != 1 || !cmp.Equal(objects[0].Object, want) || objects[0].Origin.Line != c.line {
				t.Errorf("got %+v, want the pod at line %d", objects, c.line)
			}
		})
	}
}

func TestScalarsAreKubectls(t *testing.T) {
	got := read(t, pod+"v: [010, 1_000, y, 0.1, '1']")[0].Object["v"]
	if diff := cmp.Diff([]any{int64(8), int64(1000), true, 0.1, "1"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadErrors(t *testing.T) {
	const tail = "line 1: more text follows the end of this document; start each document with a line of ---, at the same indentation"
	manyAliases := pod + "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 20) + "]"
	for text, want := range map[string]string{
		pod + "---\na: b\n\tc: d":                 "line 7: found a tab character that violates indentation",
		pod + "---\nreplicas: 1":                  "line 6: the document has no apiVersion and kind",
		"apiVersion: v1\nmetadata: {}":            "line 1: the object has no kind",
		pod + "...\n" + pod:                       tail,
		" kind: Pod\n" + pod:                      tail,
		"{kind: Pod}\n{kind: Pod}":                tail,
		"--- " + pod:                              "line 1: only a comment may follow the document separator ---",
		pod + "stringData: {p: *hunter2}":         "line 1: unknown anchor in this document (quote any value that starts with *, ! or {{)",
		"apiVersion: v1\nkind: List\nitems:\n- 7": "line 4: a List item is a number where an object is needed",
		manyAliases:                               "line 1: aliases expand past the limit of 16 MiB",
		pod + "a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "line 1: nested deeper than the limit of 200 levels",
	} {
		_, err := manifest.Read("f.yaml", []byte(text))
		if fmt.Sprint(err) != want || errors.Is(err, manifest.ErrNotManifest) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
	if _, err := manifest.Read("Chart.yaml", []byte("apiVersion: v2\nname: web")); !errors.Is(err, manifest.ErrNotManifest) {
		t.Errorf("got %v, want ErrNotManifest", err)
	}
}

func TestLocate(t *testing.T) {
	object := read(t, pod+"---\n"+pod+"base: &base\n  image: a\nspec:\n  containers:\n  - name: one\n  - <<: *base\n    name: two\n")[1]
	containers := fieldpath.Keys("spec", "containers")
	for line, path := range map[int]fieldpath.Path{
		14: containers.Index(0).Key("absent"),
		16: containers.Named("two").Key("name"),
		11: containers.Named("two").Key("image"),
	} {
		if got := object.Locate(path).Line; got != line {
			t.Errorf("%s: got line %d, want %d", path, got, line)
		}
	}
}

func TestConformListsEveryFault(t *testing.T) {
	object := read(t, pod+`spec:
  priority: 9999999999
  tolerations: [a, {key: b, value: true}]
  containers: [{name: app, limit: 1, resources: {limits: {cpu: 1e999999999, memory: 1gb}}, livenessProbe: {httpGet: {port: [1]}}}]`)[0]
	sound, faults := manifest.Conform(object.Object, corev1.Pod{})
	var got []string
	for _, fault := range faults {
		got = append(got, fault.String())
	}
	if diff := cmp.Diff([]string{
		"spec.containers[0].limit is not a known field",
		"spec.containers[0].livenessProbe.httpGet.port is a list where text or a whole number is needed",
		`spec.containers[0].resources.limits.cpu is invalid: "1e999999999" has an exponent past the limit of 99`,
		`spec.containers[0].resources.limits.memory is invalid: "1gb" is not a quantity (did you mean 1G or 1Gi?)`,
		"spec.priority is too large for 32 bits",
		"spec.tolerations[0] is text where a map is needed",
		"spec.tolerations[1].value is a boolean where text is needed",
	}, got); diff != "" {
		t.Error(diff)
	}
	var typed corev1.Pod
	if err := object.Holding(sound).Decode(&typed); err != nil || !cmp.Equal(typed.Spec.Tolerations, []corev1.Toleration{{Key: "b"}}) {
		t.Errorf("what is left decodes to %+v, %v", typed.Spec, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pod + "a: &a {<<: *a}\nb: *a")
	f.Add(`{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Pod"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		objects, _ := manifest.Read("f.yaml", []byte(text))
		for _, o := range objects {
			if o.GetKind() == "" || o.Locate(fieldpath.Keys("metadata", "name")).Line < 1 {
				t.Errorf("read %+v", o)
			}
		}
	})
}

package producer_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// testCase is one element of a file in testdata: objects, and the pods that they should give.
type testCase struct {
	Name        string            `json:"name"`
	Versions    map[string]string `json:"versions"`
	KubeVersion string            `json:"kubeVersion"`
	Snapshot    bool              `json:"snapshot"`
	Objects     string            `json:"objects"`
	// Show lists further paths of each pod to print.
	Show []string `json:"show"`
	// Loops lists paths of the first object to ask about.
	Loops []string  `json:"loops"`
	Want  string    `json:"want"`
	Fixes []fixCase `json:"fixes"`
}

type fixCase struct {
	Pod       string                      `json:"pod"`
	Container string                      `json:"container"`
	Resources corev1.ResourceRequirements `json:"resources"`
	Field     string                      `json:"field"`
	Value     any                         `json:"value"`
	Want      string                      `json:"want"`
}

// eachCase runs a test on every case of every file in testdata.
func eachCase(t *testing.T, test func(*testing.T, testCase)) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		var cases []testCase
		if err == nil {
			err = yaml.UnmarshalStrict(data, &cases)
		}
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for _, c := range cases {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+c.Name, func(t *testing.T) {
				t.Parallel()
				test(t, c)
			})
		}
	}
}

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, c testCase) {
		objects := read(t, c.Objects)
		p := predict(t, c, objects)
		compare(t, c.Want, p.text(c))
		for _, fix := range c.Fixes {
			compare(t, fix.Want, tryFix(t, c, objects, p.pod(t, fix.Pod), fix))
		}
	})
}

func compare(t *testing.T, want, got string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimSpace(want), strings.TrimSpace(got)); diff != "" {
		t.Errorf("got:\n%s\n-want +got:\n%s", got, diff)
	}
}

// tryFix plans a change, and proves it by predicting again after its writes.
func tryFix(t *testing.T, c testCase, objects []*manifest.Object, pod predicted, fix fixCase) string {
	t.Helper()
	field, value := fieldpath.Keys(fix.Field), fix.Value
	switch {
	case fix.Field == "":
		field, value = settings.Resources, fix.Resources
	case fix.Field == "labels":
		field = fieldpath.Keys("metadata", fix.Field)
	case fix.Container == "":
		field = fieldpath.Keys("spec", fix.Field)
	}
	writes, err := pod.settingsOf(fix.Container).Writes(fix.Container, field, value)
	if err != nil {
		return err.Error()
	}
	var b strings.Builder
	edited := slices.Clone(objects)
	for _, w := range writes {
		if outer := pod.Settings.Locations("", settings.Annotations); w.Object == nil && len(outer) > 0 && w.Path.HasPrefix(settings.Annotations) {
			w.Object, w.Path = outer[0].Object, outer[0].Path.Join(w.Path[len(settings.Annotations):])
		}
		i, in := slices.Index(objects, w.Object), ""
		if w.Object == nil {
			i = slices.Index(objects, pod.owner)
		} else if w.Object != pod.owner {
			in = " in " + w.Object.Ref().String()
		}
		if w.Delete {
			fmt.Fprintf(&b, "delete %s%s\n", w.Path, in)
			edited[i] = manifest.New(w.Path.Delete(edited[i].Object), edited[i].Origin)
		} else {
			fmt.Fprintf(&b, "set %s%s: %s\n", w.Path, in, compact(w.Value))
			edited[i] = edited[i].With(w.Path, w.Value)
		}
	}
	after := predict(t, c, edited).pod(t, fix.Pod)
	if fix.Field != "" {
		holder := after.Object
		if fix.Container != "" {
			holder = nil
			if err := manifest.Convert(after.container(t, fix.Container), &holder); err != nil {
				t.Fatal(err)
			}
		}
		got, _ := field.Get(holder)
		compare(t, compact(fix.Value), compact(got))
	} else {
		compare(t, spell(fix.Resources), spell(after.container(t, fix.Container).Resources))
	}
	return b.String()
}

func (p prediction) text(c testCase) string {
	var b strings.Builder
	for _, pod := range p.pods {
		most := "any"
		if pod.Count.Max != nil {
			most = fmt.Sprint(*pod.Count.Max)
		}
		fmt.Fprintf(&b, "pod %s/%s, %d to %s\n", pod.typed.Namespace, pod.Name, pod.Count.Min, most)
		if surge := pod.Surge.String(); surge != "0" {
			fmt.Fprintf(&b, "  surge: %s\n", surge)
		}
		for i, container := range slices.Concat(pod.typed.Spec.InitContainers, pod.typed.Spec.Containers) {
			role := result.Regular
			if i < len(pod.typed.Spec.InitContainers) {
				if role = result.Init; container.RestartPolicy != nil {
					role = result.Sidecar
				}
			}
			fmt.Fprintf(&b, "  %s %s%s%s\n", role, container.Name, prefixed(" by ", pod.AddedBy[container.Name]), prefixed(": ", spell(container.Resources)))
			if s := pod.settingsOf(container.Name).Describe(container.Name, settings.Resources); s != nil {
				fmt.Fprintf(&b, "    %s%s%s\n", s.Route, prefixed(" ", s.Path), prefixed(": ", s.Note))
			}
		}
		shown := pod.Object
		if pod.Workload != nil {
			shown = fieldpath.Keys("workload").Set(shown, pod.Workload.Object)
		}
		for _, text := range c.Show {
			path, _ := fieldpath.Parse(text)
			if value, ok := path.Get(shown); ok {
				fmt.Fprintf(&b, "  %s: %s\n", text, compact(value))
			}
		}
		printFindings(&b, "  ", pod.Findings)
		for _, assumption := range pod.Assumptions {
			fmt.Fprintf(&b, "  assumption: %s\n", assumption)
		}
	}
	printFindings(&b, "", p.findings)
	for _, text := range c.Loops {
		path, _ := fieldpath.Parse(text)
		fmt.Fprintf(&b, "loops at %s: %v\n", text, p.loopsAt != nil && p.loopsAt(path))
	}
	return b.String()
}

func printFindings(b *strings.Builder, indent string, findings []result.Finding) {
	for _, f := range findings {
		fmt.Fprintf(b, "%s%s: %s\n", indent, f.Severity, f.Message)
		if f.Hint != "" {
			fmt.Fprintf(b, "%s  %s\n", indent, f.Hint)
		}
	}
}

func spell(r corev1.ResourceRequirements) string {
	var parts []string
	for i, list := range []corev1.ResourceList{r.Requests, r.Limits} {
		for _, name := range slices.Sorted(maps.Keys(list)) {
			parts = append(parts, fmt.Sprintf("%s.%s=%s", []string{"requests", "limits"}[i], name, list.Name(name, "")))
		}
	}
	return strings.Join(parts, " ")
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func compact(value any) string {
	if text, ok := value.(string); ok && text != "" {
		return text
	}
	data, _ := json.Marshal(value)
	return string(data)
}

// What a document declares that it reads must be all that it needs of an operator.
func TestSnapshotKeepsWhatIsRead(t *testing.T) {
	eachCase(t, func(t *testing.T, c testCase) {
		objects := read(t, c.Objects)
		catalogue, err := producer.Load(rules.New(objects...), nil, "1.34.3")
		if err != nil {
			t.Fatal(err)
		}
		operators := catalogue.Operators()
		if len(operators) == 0 || slices.ContainsFunc(objects, func(o *manifest.Object) bool { return o.GetKind() == format.Kind }) {
			return
		}
		kept := slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool {
			return slices.ContainsFunc(operators, func(op *manifest.Object) bool {
				return op.Ref() == o.Ref() || o.GetKind() == "ConfigMap" && op.GetNamespace() == o.GetNamespace() && !catalogue.ReadsConfigMap(o)
			})
		})
		pods := func(objects []*manifest.Object) (all []map[string]any) {
			for _, pod := range predict(t, c, objects).pods {
				all = append(all, pod.Object)
			}
			return all
		}
		if diff := cmp.Diff(pods(objects), pods(append(kept, operators...))); diff != "" {
			t.Error(diff)
		}
	})
}

package learn_test

import (
	stdcmp "cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// operatorCase has three resources of one kind. The catalogue stands in for their
// operator: it makes the workloads of the first two, and judges what is learnt on the third.
type operatorCase struct {
	Producer  string `json:"producer"`
	Resources string `json:"resources"`
	// Unknown lists the paths that two examples leave open.
	Unknown []string `json:"unknown"`
}

func read(t testing.TB, text string) []*manifest.Object {
	t.Helper()
	objects, err := manifest.Read("case.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func load(t testing.TB, off string, objects ...*manifest.Object) *producer.Catalogue {
	t.Helper()
	versions := map[string]string{off: producer.Off}
	delete(versions, "")
	c, err := producer.Load(rules.New(objects...), versions, "1.34")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// made gives the workloads and bare pods that a cluster would hold for a resource.
func made(c *producer.Catalogue, owner *manifest.Object) (objects []*manifest.Object) {
	for _, pod := range c.Spawn(owner).Pods {
		references := []any{map[string]any{"apiVersion": owner.GetAPIVersion(), "kind": owner.GetKind(), "name": owner.GetName()}}
		if pod.Workload != nil {
			workload := manifest.New(predict.Around(pod.Workload.Object, pod.Count, pod.Object), result.Origin{})
			objects = append(objects, workload.With(fieldpath.Keys("metadata", "ownerReferences"), references))
			continue
		}
		for i := range pod.Count.Min {
			o := manifest.New(pod.Object, result.Origin{}).With(fieldpath.Keys("metadata", "ownerReferences"), references)
			objects = append(objects, o.With(fieldpath.Keys("metadata", "name"), fmt.Sprintf("%s-%d", pod.Name, i+1)))
		}
	}
	return objects
}

// outline gives the lasting pods by what decides their verdict.
func outline(t *testing.T, pods []producer.Pod) (lines []string) {
	t.Helper()
	for _, p := range pods {
		var pod corev1.Pod
		if err := manifest.Convert(p.Object, &pod); err != nil {
			t.Fatal(err)
		}
		if p.Count.Min == 0 {
			continue
		}
		pod.Spec.SecurityContext = stdcmp.Or(pod.Spec.SecurityContext, &corev1.PodSecurityContext{})
		placement, _ := json.Marshal([]any{pod.Spec.Tolerations, pod.Spec.NodeSelector, pod.Spec.SecurityContext})
		for c, role := range result.Containers(&pod.Spec) {
			fields, _ := json.Marshal([]any{c.Resources, c.SecurityContext})
			lines = append(lines, fmt.Sprintf("%d× %s %s %s %s", p.Count.Min, role, c.Name, fields, placement))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestTwoResourcesPredictAThird(t *testing.T) {
	data, err := os.ReadFile("testdata/operators.yaml")
	var cases []operatorCase
	if err == nil {
		err = yaml.UnmarshalStrict(data, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Producer, func(t *testing.T) {
			resources, catalogue := read(t, c.Resources), load(t, "")
			dump := slices.Concat(resources[:2], made(catalogue, resources[0]), made(catalogue, resources[1]))
			learnt, err := learn.From(dump, load(t, c.Producer))
			if err != nil {
				t.Fatal(err)
			}
			defer t.Logf("learnt:\n%s", learnt.Text)
			spawned := load(t, c.Producer, read(t, string(learnt.Text))...).Spawn(resources[2])
			if len(spawned.Findings) > 0 {
				t.Fatal(spawned.Findings)
			}
			if diff := cmp.Diff(outline(t, catalogue.Spawn(resources[2]).Pods), outline(t, spawned.Pods)); diff != "" {
				t.Error(diff)
			}
			var unknown []string
			for _, pod := range spawned.Pods {
				for _, at := range pod.Unknown {
					if at[0].Key != "metadata" && !slices.Contains(unknown, at.String()) {
						unknown = append(unknown, at.String())
					}
				}
			}
			if diff := cmp.Diff(c.Unknown, unknown); diff != "" {
				t.Error(diff)
			}
			// With the built-in producer on, the learnt one has no say.
			if names := load(t, "", read(t, string(learnt.Text))...).ProducersOf(resources[2]); !slices.Equal(names, []string{c.Producer}) {
				t.Errorf("the producers are %v", names)
			}
		})
	}
}

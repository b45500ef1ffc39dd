package producer_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/rules"
)

const sound = `apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata: {name: pool}
spec:
  owners: [{group: example.com, kind: Pool}]
  variables: {image: app}
  pods:
  - name: ${object.metadata.name}
    when: has(object.spec)
    containers:
    - name: app
      role: regular
      add: {image: "${image}"}
      resources:
      - path: spec.resources
`

func TestFaultyDocuments(t *testing.T) {
	for _, c := range []struct {
		old, faulty string
		line        int
		want        string
	}{
		{"v1alpha1", "v2", 1, "apiVersion must be podtailor.dev/v1alpha1"},
		{"  owners: [{group: example.com, kind: Pool}]\n", "", 4, "spec needs owners and pods together"},
		{"group: example.com", "group: example.com/v1", 5, "spec.owners[0] needs a kind, and a group without a version"},
		{"{image: app}", "{image: app, object: x}", 6, "spec.variables.object is a name that podtailor sets"},
		{"name}", "name", 8, "spec.pods[0].name does not compile: ${ is never closed"},
		{"when: has(object.spec)", "when: ${true}", 9, "spec.pods[0].when is an expression already: leave out ${ and }"},
		{"when: has(object.spec)", "when: [a]", 9, "spec.pods[0].when is a list where text is needed"},
		{"when: has(object.spec)", "count: {shard: {size: 2}}", 9, "spec.pods[0].count.shard needs a label and a size"},
		{"containers:", "container:", 10, "spec.pods[0].container is not a known field"},
		{"regular", "main", 12, "spec.pods[0].containers[0].role must be one of regular, init, sidecar"},
		{"${image}", "${imgae}", 13, "spec.pods[0].containers[0].add.image does not compile: undeclared reference to 'imgae' (in container '')"},
		{"path: spec.resources", "merge: key", 15, "spec.pods[0].containers[0].resources[0] needs exactly one of value, path, paths, flags and env"},
		{"spec.resources", "spec..resources", 15, "spec.pods[0].containers[0].resources[0].path is not a path such as spec.containers[app].resources"},
		{"path: spec.resources", "env: {cpu: CPU}", 15, "spec.pods[0].containers[0].resources[0] has the key cpu, where requests, limits or the like of limits.cpu is needed"},
	} {
		_, err := producer.Load(rules.New(read(t, strings.Replace(sound, c.old, c.faulty, 1))...), nil, "1.34")
		if want := fmt.Sprintf("case.yaml:%d: PodProducer pool: %s", c.line, c.want); fmt.Sprint(err) != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}

func TestStatedVersions(t *testing.T) {
	_, err := producer.Load(rules.New(), map[string]string{"arc": "latest"}, "1.34")
	if want := `producer arc: "latest" is not a version such as 1.2.3`; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
	_, err = producer.Load(rules.New(), map[string]string{"ark": "1.0.0"}, "1.34")
	if want := `no producer is named "ark": there are arc, `; !strings.HasPrefix(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s...", err, want)
	}
}

func TestOwnDocumentReplacesBuiltIn(t *testing.T) {
	objects := read(t, strings.Replace(sound, "{name: pool}", "{name: arc}", 1)+
		"---\n{apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, metadata: {name: builds}}")
	c, err := producer.Load(rules.New(objects...), nil, "1.34")
	if err != nil {
		t.Fatal(err)
	}
	if c.Takes(objects[1]) {
		t.Error("the built-in producer still acts")
	}
	if list, err := c.List(); err != nil || list[0].File != "case.yaml" {
		t.Errorf("the list starts with %+v: %v", list[0], err)
	}
}

func TestGuideExamplesAreValid(t *testing.T) {
	guide, err := os.ReadFile("../../docs/writing-producers.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(apiVersion: podtailor.*?)```").FindAllSubmatch(guide, -1)
	if len(examples) == 0 {
		t.Fatal("the guide has no example")
	}
	for _, example := range examples {
		if _, err := producer.Load(rules.New(read(t, string(example[1]))...), nil, "1.34"); err != nil {
			t.Error(err)
		}
	}
}

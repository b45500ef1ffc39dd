package predict_test

import (
	"fmt"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
)

func TestChildIsAsItsControllerWritesIt(t *testing.T) {
	longest := strings.Repeat("a", 253)
	for _, c := range []struct{ owner, path, want string }{
		{"apps/v1, kind: Deployment, metadata: {name: " + longest + "}, spec: {replicas: 1}", "metadata.name", longest[:242] + "-xxxxxxxxxx"},
		{"apps/v1, kind: ReplicaSet, metadata: {name: " + longest + "}, spec: {replicas: 1}", "metadata.generateName", longest},
		{
			"batch/v1, kind: Job, metadata: {name: j}, spec: {completionMode: Indexed, template: {spec: {containers: [{env: [{name: JOB_COMPLETION_INDEX}]}]}}}",
			"spec.containers[0].env", "[map[name:JOB_COMPLETION_INDEX]]",
		},
	} {
		objects, err := manifest.Read("owner.yaml", []byte("{apiVersion: "+c.owner+"}"))
		if err != nil {
			t.Fatal(err)
		}
		child, err := predict.ChildOf(&objects[0].Unstructured)
		path, _ := fieldpath.Parse(c.path)
		if got, _ := path.Get(child.Object); err != nil || fmt.Sprint(got) != c.want {
			t.Errorf("%s: %s is %v, want %s (%v)", objects[0].GetKind(), c.path, got, c.want, err)
		}
	}
}

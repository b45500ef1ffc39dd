package live_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/doctor"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/live/livetest"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/workspace"
)

func document(api, kind, name, owner, rest string) string {
	if owner != "" {
		owner = ", ownerReferences: [{controller: true, " + owner + "}]"
	}
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s, uid: %[3]s, namespace: default%s}, %s}\n", api, kind, name, owner, rest)
}

// cache is a custom resource with some of the pods that its operator makes.
func cache(name string, instances int, cpu string, ordinals ...int) string {
	resources := "resources: {requests: {cpu: " + cpu + "}}"
	text := document("example.com/v1", "Cache", name, "", fmt.Sprintf("spec: {instances: %d, %s}", instances, resources))
	for _, i := range ordinals {
		text += document("v1", "Pod", fmt.Sprint(name, "-", i), "apiVersion: example.com/v1, kind: Cache, name: "+name+", uid: "+name,
			"spec: {containers: [{name: cache, image: cache, env: [{name: TOKEN, value: hunter2}], "+resources+"}, {name: exporter, image: exporter}]}")
	}
	return text
}

// meshed is a Job whose pod got a proxy of some version.
func meshed(name, version string) string {
	return document("batch/v1", "Job", name, "", `spec: {template: {metadata: {annotations: {mesh.example.com/inject: "true"}}, spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}`) +
		document("v1", "Pod", name+"-x7k2p", "apiVersion: batch/v1, kind: Job, name: "+name+", uid: "+name,
			`spec: {restartPolicy: Never, containers: [{name: app, image: app}, {name: mesh-proxy, image: "proxy:`+version+`"}]}`)
}

func snapshotText(t *testing.T, cluster string) string {
	t.Helper()
	snapshot, err := livetest.Connect(t, cluster, "").Snapshot(t.Context(), live.NoUse)
	var text strings.Builder
	if err == nil {
		err = snapshot.Write(&text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestSnapshotLearnsTheSameWhilePodsComeAndGo(t *testing.T) {
	before := snapshotText(t, cache("orders", 3, "100m", 1, 2, 3)+cache("users", 2, "300m", 1, 2)+meshed("b", "1.10")+meshed("c", "1.10"))
	for _, want := range []string{"name: cache.example.com\n", "path: spec.resources\n", "spec.?instances", "name: mesh-proxy.injector\n"} {
		if !strings.Contains(before, want) {
			t.Errorf("want %q in\n%s", want, before)
		}
	}
	if strings.Contains(before, "hunter2") {
		t.Errorf("a variable's value is in\n%s", before)
	}
	// One instance is being replaced, others have new ordinals, there is one more of the same, and Jobs have run, one with an older proxy.
	after := snapshotText(t, cache("orders", 3, "100m", 2, 3)+cache("users", 2, "300m", 4, 5)+cache("carts", 2, "300m", 1, 2)+
		meshed("a", "1.9")+meshed("c", "1.10")+meshed("d", "1.10"))
	if diff := cmp.Diff(before, after); diff != "" {
		t.Error(diff)
	}
}

// limited is a cluster whose quota came after its caches, whose exporters request nothing.
var limited = cache("orders", 2, "100m", 1, 2) + cache("users", 1, "300m", 1) +
	document("v1", "ResourceQuota", "compute", "", "spec: {hard: {requests.cpu: '9'}}, status: {hard: {requests.cpu: '9'}, used: {requests.cpu: '1'}}")

// wantLearnt checks that a report blames the exporter, and says how podtailor knows of it.
func wantLearnt(t *testing.T, r *result.Result) {
	t.Helper()
	i := slices.IndexFunc(r.Pods, func(pod *result.Pod) bool { return pod.Name == "new" })
	if i < 0 {
		t.Fatalf("the new cache is not among %d pods", len(r.Pods))
	}
	if diff := cmp.Diff([]result.Gap{{Reason: result.Learnt, Name: "cache.example.com", Examples: 2}}, r.Pods[i].Gaps); diff != "" {
		t.Error(diff)
	}
	var text strings.Builder
	if err := report.Text(&text, r, report.TextOptions{}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"must specify requests.cpu for: exporter", "what the operator of Cache does was learnt from 2 examples"} {
		if !strings.Contains(strings.Join(strings.Fields(text.String()), " "), want) {
			t.Errorf("want %q in\n%s", want, &text)
		}
	}
}

func TestCheckUsesWhatASnapshotLearnt(t *testing.T) {
	files := workspace.New(nil).With("new.yaml", []byte(cache("new", 3, "200m"))).With("snapshot.yaml", []byte(snapshotText(t, limited)))
	snapshot, err := livetest.Connect(t, limited, "").Snapshot(t.Context(), live.UseByOwner)
	if err != nil {
		t.Fatal(err)
	}
	inMemory, err := snapshot.Rules()
	if err != nil {
		t.Fatal(err)
	}
	for name, o := range map[string]check.Options{"file": {Rules: []string{"snapshot.yaml"}}, "live": {Live: inMemory}} {
		t.Run(name, func(t *testing.T) {
			o.Inputs.Inputs = []string{"new.yaml"}
			checker, err := check.New(files, o)
			if err != nil {
				t.Fatal(err)
			}
			defer checker.Close()
			run, err := checker.Run(t.Context(), files)
			if err != nil {
				t.Fatal(err)
			}
			wantLearnt(t, &run.Result)
		})
	}
}

func TestDoctorLearnsFromOneListOfPods(t *testing.T) {
	server := livetest.Serve(t, limited+cache("new", 3, "200m"), "")
	found, err := doctor.Examine(t.Context(), server.Client, workspace.New(nil), doctor.Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantLearnt(t, found)
	if n := server.Requests("/api/v1/pods"); n != 1 {
		t.Errorf("the pods were listed %d times", n)
	}
}

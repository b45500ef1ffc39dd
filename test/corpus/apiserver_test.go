package corpus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"podtailor.dev/podtailor/internal/result"
)

// recorded is what Kubernetes 1.34.3 said of a pod.
type recorded struct {
	Stage     result.Stage
	Message   string
	Resources map[string]corev1.ResourceRequirements
	QOS       corev1.PodQOSClass
}

func TestRecordedVerdicts(t *testing.T) {
	cases, _ := filepath.Glob(filepath.Join(place(t, "PODTAILOR_SHARED"), "apiserver", "*", "expect.json"))
	if len(cases) == 0 {
		t.Fatal("found no case")
	}
	for _, file := range cases {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			var want recorded
			data, err := os.ReadFile(file)
			if err == nil {
				err = json.Unmarshal(data, &want)
			}
			if err != nil {
				t.Fatal(err)
			}
			r, exit := podtailor(t, "check", dir+"/workload.yaml", "--rules", dir+"/rules.yaml", "--kube-version", "1.34.3")
			if len(r.Pods) != 1 {
				t.Fatalf("got %d pods, want 1", len(r.Pods))
			}
			compareVerdict(t, want, r.Pods[0], exit)
		})
	}
}

func compareVerdict(t *testing.T, want recorded, pod *result.Pod, exit int) {
	t.Helper()
	verdict, wantExit := result.Refused, 1
	switch want.Stage {
	case "":
		verdict, wantExit = result.Fits, 0
	case result.StageScheduler:
		verdict = result.Unschedulable
	default:
	}
	if pod.Verdict != verdict || exit != wantExit {
		t.Fatalf("got %s and exit %d, want %s and %d: %+v", pod.Verdict, exit, verdict, wantExit, pod.Findings)
	}
	if verdict == result.Refused {
		first := pod.Findings[slices.IndexFunc(pod.Findings, func(f result.Finding) bool { return f.Severity == result.Error })]
		if first.Stage != want.Stage || first.Message != want.Message {
			t.Errorf("first error:\n got %s: %s\nwant %s: %s", first.Stage, first.Message, want.Stage, want.Message)
		}
		return
	}
	got := map[string]corev1.ResourceRequirements{}
	for _, c := range pod.Containers {
		got[c.Name] = c.Resources
	}
	if !equality.Semantic.DeepEqual(got, want.Resources) || pod.QOS != want.QOS {
		t.Errorf("got %s %v, want %s %v", pod.QOS, got, want.QOS, want.Resources)
	}
}

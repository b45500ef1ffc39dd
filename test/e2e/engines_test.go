package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

// TestEngines puts generated pods and workloads to podtailor, and to an API server
// that calls Gatekeeper's and Kyverno's own admission servers. The two must agree.
// mk/engines.mk lists the variables that it reads.
func TestEngines(t *testing.T) {
	cases, seed := numberFrom(t, "PODTAILOR_E2E_CASES", 300), numberFrom(t, "PODTAILOR_E2E_SEED", 1)
	server := newEngineServer(t)
	for _, name := range []string{"gatekeeper", "kyverno", "kyverno-cel", "configured", "together"} {
		t.Run(name, func(t *testing.T) {
			policies := readObjects(t, "testdata/engines/"+name+".yaml")
			if refused := server.install(t, policies); len(refused) > 0 {
				t.Fatalf("the server refuses policies: %v", refused)
			}
			counts := map[string]int{}
			acted := server.compare(t, policies, generator{rand.New(rand.NewPCG(uint64(seed), 0))}.workloads(cases, policies), counts)
			logCounts(t, counts)
			if counts["undecided"] > cases/10 {
				t.Errorf("%d of %d cases are undecided", counts["undecided"], cases)
			}
			for _, p := range policies {
				if cases >= 300 && seed == 1 && isPolicy(p) && !acted[p.GetName()] && !strings.HasPrefix(p.GetName(), "never-") {
					t.Errorf("%s acted in no case, so the test says nothing about it", p.Ref())
				}
			}
		})
	}
	t.Run("unordered", server.compareUnordered)
	for _, folder := range filepath.SplitList(os.Getenv("PODTAILOR_MORE_POLICIES")) {
		t.Run(filepath.Base(folder), func(t *testing.T) { server.compareFolder(t, folder, uint64(seed)) })
	}
}

// compareUnordered takes a pod without a token, whose mount in the sidecar would
// make the server call the webhook again.
func (s engineServer) compareUnordered(t *testing.T) {
	policies, counts := readObjects(t, "testdata/engines/unordered.yaml"), map[string]int{}
	s.install(t, policies)
	s.compare(t, policies, []tree{{
		"apiVersion": "v1", "kind": "Pod", "metadata": tree{"name": "web", "namespace": "shop"},
		"spec": tree{"automountServiceAccountToken": false, "containers": []tree{{"name": "web", "image": "web:1"}}},
	}}, counts)
	if counts[bothAnswers] != 1 {
		t.Errorf("got %v", counts)
	}
}

const bothAnswers = "undecided, and the server both admits and refuses it"

// givesBothAnswers sends a workload until it has been admitted and refused.
func (s engineServer) givesBothAnswers(t *testing.T, workload tree) bool {
	t.Helper()
	seen := map[bool]bool{}
	for try := 0; try < 200 && len(seen) < 2; try++ {
		seen[s.deploy(t, workload).refusal == ""] = true
	}
	return len(seen) == 2
}

// notInstalled matches the server's refusal of a library's sample that needs more than its policy.
var notInstalled = regexp.MustCompile(`error looking up service account|no PriorityClass with name|RuntimeClass "\S+" not found`)

// compare counts the outcome of each workload. It returns the names of the policies
// that objected to one or changed one, where podtailor and the server agree.
func (s engineServer) compare(t *testing.T, policies []*manifest.Object, workloads []tree, counts map[string]int) map[string]bool {
	t.Helper()
	predicted, acted, disagreements := s.predict(t, policies, workloads), map[string]bool{}, 0
	for _, workload := range workloads {
		pod := predicted[workload["metadata"].(tree)["name"].(string)]
		if pod.Result.Verdict == result.VerdictUndecided {
			switch why := withSeverity(&pod.Result, result.Undecided)[0].Message; {
			case !strings.Contains(why, "depends on the order"):
				counts["undecided"]++
				t.Logf("%s is undecided: %s", pod.Result.Name, why)
			case s.givesBothAnswers(t, workload):
				counts[bothAnswers]++
			default:
				t.Errorf("%s: the server always gives one answer, and podtailor says: %s", pod.Owner.Ref(), why)
			}
			continue
		}
		answer := s.deploy(t, workload)
		if notInstalled.MatchString(answer.refusal) {
			counts["left out: names an object that podtailor assumes to exist"]++
			continue
		}
		difference := answer.differenceFrom(pod, policies)
		// Kyverno runs the policies of one webhook in no fixed order, and the engines
		// may still hold policies that were just removed.
		for again := 0; difference != "" && again < 5; again++ {
			time.Sleep(100 * time.Millisecond)
			if s.deploy(t, workload).differenceFrom(pod, policies) == "" {
				t.Logf("%s agrees when it is sent again, and at first %s", pod.Result.Name, difference)
				counts["of these, agree only when sent again"]++
				difference = ""
			}
		}
		if difference != "" {
			kind, _, _ := strings.Cut(difference, ":")
			counts["DISAGREE: "+kind]++
			if disagreements++; disagreements <= 40 {
				t.Errorf("%s: %s\n%s", pod.Owner.Ref(), difference, stream(workload))
			}
			continue
		}
		counts[fmt.Sprint("agree: ", pod.Result.Verdict)]++
		for _, f := range pod.Result.Findings {
			acted[f.Rule] = true
		}
		for _, change := range pod.Result.Changes {
			for name := range strings.FieldsSeq(strings.ReplaceAll(change.By, ",", "")) {
				acted[name] = true
			}
		}
	}
	return acted
}

// predict runs podtailor's check within the test, since its report leaves out the
// admitted pod. It is not told how the engines are installed, and must assume that.
func (s engineServer) predict(t *testing.T, policies []*manifest.Object, workloads []tree) map[string]*check.Pod {
	t.Helper()
	files := workspace.New(nil)
	checker, err := check.New(files, check.Options{
		Inputs: discover.Options{Inputs: []string{tempFile(t, "workloads.yaml", stream(workloads...))}, KubeVersion: s.Version},
		// The server runs no injector, and some samples ask for these.
		Producers: map[string]string{"istio": producer.Off, "linkerd": producer.Off, "vault": producer.Off},
		Rules:     []string{engineNamespaces, tempFile(t, "policies.yaml", streamOf(policies...))},
	})
	must(t, err)
	defer checker.Close()
	run, err := checker.Run(t.Context(), files)
	must(t, err)
	predicted := map[string]*check.Pod{}
	for _, pod := range run.Pods {
		predicted[pod.Result.Name] = pod
	}
	if len(predicted) != len(workloads) {
		t.Fatalf("podtailor predicted %d pods for %d workloads", len(predicted), len(workloads))
	}
	return predicted
}

func logCounts(t *testing.T, counts map[string]int) {
	t.Helper()
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%5d  %s", counts[outcome], outcome)
	}
}

func readObjects(t *testing.T, path string) []*manifest.Object {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	objects, err := manifest.Read(path, data)
	must(t, err)
	return objects
}

func streamOf(objects ...*manifest.Object) string {
	var trees []tree
	for _, o := range objects {
		trees = append(trees, o.Object)
	}
	return stream(trees...)
}

// isPolicy tells what acts on a pod from templates, exceptions and settings.
func isPolicy(o *manifest.Object) bool {
	return o.Group() == "constraints.gatekeeper.sh" || o.Group() == "mutations.gatekeeper.sh" ||
		strings.HasSuffix(o.Group(), "kyverno.io") && strings.HasSuffix(o.GetKind(), "Policy")
}

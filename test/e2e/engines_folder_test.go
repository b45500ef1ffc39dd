package e2e

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
)

// A few policies are in force at a time, or else every pod would be refused.
const examplesPerRound, samplesPerExample, generatedPerRound = 5, 4, 6

// example is a directory that holds a policy, with all that lies below it.
type example struct {
	name              string
	policies, samples []*manifest.Object
}

var (
	namesPods = regexp.MustCompile(`"(Pod|pods|Deployment|deployments)"`)
	// reachesOut matches what would make an engine call a host, or write to the cluster.
	reachesOut = regexp.MustCompile(`"(apiCall|imageRegistry|globalReference|verifyImages|manifests|generate|targetMatchConstraints|externalData|mutateExisting\w*)"|"targets":\[\{"apiVersion"|` +
		`Image\w+Policy|GeneratingPolicy|DeletingPolicy|CleanupPolicy|(?i:http\.(Get|Post|Client|send))|external_data|lookup_ip_addr|json\.\w+_schema|GetMetadata|(?i:resource\.(Get|List|Post))|globalContext`)
	enforcing = strings.NewReplacer(`ction":"Audit"`, `ction":"Enforce"`, `ction":"audit"`, `ction":"Enforce"`,
		`["Audit"]`, `["Deny"]`, `["Warn","Audit"]`, `["Deny"]`, `["Audit","Warn"]`, `["Deny"]`)
)

// compareFolder takes the policies of a library, set to enforce, with some of the
// workloads that lie beside them and some generated ones.
func (s engineServer) compareFolder(t *testing.T, folder string, seed uint64) {
	counts := map[string]int{}
	for round := range slices.Chunk(examplesIn(t, folder), examplesPerRound) {
		t.Run(round[0].name, func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(seed, uint64(len(streamOf(round[0].policies...)))))}
			workloads := g.workloads(generatedPerRound, nil)
			var policies []*manifest.Object
			for _, e := range round {
				for _, p := range e.policies {
					if !slices.ContainsFunc(policies, func(other *manifest.Object) bool {
						return other.GetName() == p.GetName() && isPolicy(other) == isPolicy(p)
					}) {
						policies = append(policies, p)
					}
				}
				for _, i := range g.Perm(len(e.samples))[:min(len(e.samples), samplesPerExample)] {
					sample := e.samples[i].DeepCopy()
					sample.SetName(fmt.Sprint("case-", len(workloads)))
					sample.SetNamespace("shop")
					workloads = append(workloads, sample.Object)
				}
			}
			for p, err := range s.install(t, policies) {
				t.Logf("left out: %v", err)
				counts["policies that the server refuses"]++
				policies = slices.DeleteFunc(policies, func(other *manifest.Object) bool { return other == p })
			}
			counts["policies"] += len(slices.DeleteFunc(slices.Clone(policies), func(p *manifest.Object) bool { return !isPolicy(p) }))
			s.compare(t, policies, workloads, counts)
		})
	}
	logCounts(t, counts)
}

func examplesIn(t *testing.T, folder string) []example {
	t.Helper()
	var examples []example
	must(t, filepath.WalkDir(folder, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != folder && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		policies := slices.DeleteFunc(objectsAt(t, dir, "*.yaml"), func(o *manifest.Object) bool { return !isPolicy(o) && o.GetKind() != "ConstraintTemplate" })
		if len(policies) == 0 {
			return nil
		}
		e := example{name: entry.Name()}
		for _, o := range objectsAt(t, dir, "*.yaml", "*/*.yaml", "*/*/*.yaml") {
			switch {
			case kube.IsWorkload(o.GroupVersionKind().GroupKind()) && o.GroupVersionKind().Version == "v1" && strings.Contains(streamOf(o), `"image"`):
				e.samples = append(e.samples, o)
			case o.Group() == "constraints.gatekeeper.sh":
				policies = append(policies, o)
			}
		}
		if text := streamOf(policies...); namesPods.MatchString(text) && !reachesOut.MatchString(text) {
			e.policies, err = manifest.Read(dir, []byte(enforcing.Replace(text)))
			examples = append(examples, e)
		}
		if err != nil {
			return err
		}
		return fs.SkipDir
	}))
	return examples
}

// objectsAt passes over the files that hold no objects.
func objectsAt(t *testing.T, dir string, patterns ...string) []*manifest.Object {
	t.Helper()
	var all []*manifest.Object
	for _, pattern := range patterns {
		files, err := filepath.Glob(filepath.Join(dir, pattern))
		must(t, err)
		for _, file := range files {
			data, err := os.ReadFile(file)
			must(t, err)
			if objects, err := manifest.Read(file, data); err == nil {
				all = append(all, objects...)
			}
		}
	}
	return all
}

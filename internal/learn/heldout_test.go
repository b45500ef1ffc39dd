package learn_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/rules"
)

var (
	recordings = flag.String("recordings", "../producer/recordings/*.yaml", "the dumps from which TestHeldOut learns")
	everyPair  = flag.Bool("every-pair", false, "TestHeldOut learns from every pair of examples, and also tries rules that the real pods just pass")
)

// subject is a custom resource, or a workload with injected pods, in a recording.
type subject struct {
	given *manifest.Object
	// made holds the workloads and pods that the real program made for it, and dump all that it owns and itself.
	made, dump []*manifest.Object
}

// subjectsIn splits a recording into its subjects, by kind, and the rest.
func subjectsIn(objects []*manifest.Object) (byKind map[string][]*subject, rest []*manifest.Object) {
	set, subjects := rules.New(objects...), map[*manifest.Object]*subject{}
	ownerOf := func(o *manifest.Object) *manifest.Object {
		if r := learn.OwnerOf(o); r != nil {
			for _, namespace := range []string{o.GetNamespace(), ""} {
				if owner := set.Get(learn.KindOf(r).Group, r.Kind, namespace, r.Name); owner != nil {
					return owner
				}
			}
		}
		return nil
	}
	for _, o := range objects {
		top := o
		for ownerOf(top) != nil {
			top = ownerOf(top)
		}
		if subjects[top] == nil {
			subjects[top] = &subject{given: top}
		}
		s := subjects[top]
		s.dump = append(s.dump, o)
		if o != top && learn.IsWorkload(o) && (!kube.IsBuiltIn(ownerOf(o).Group()) || learn.IsWorkload(top) && o.GetKind() == "Pod") {
			s.made = append(s.made, o)
		}
	}
	byKind = map[string][]*subject{}
	for _, o := range objects {
		switch s := subjects[o]; {
		case s == nil:
		case len(s.made) == 0 || learn.IsWorkload(o) && len(containersIn(s.made[0])) == len(containersIn(o)):
			rest = append(rest, s.dump...)
		default:
			byKind[o.GetKind()] = append(byKind[o.GetKind()], s)
		}
	}
	return byKind, rest
}

func containersIn(o *manifest.Object) (containers []any) {
	for _, key := range []string{"initContainers", "containers"} {
		value, _ := fieldpath.Keys("spec", key).Get(podIn(o))
		list, _ := value.([]any)
		containers = append(containers, list...)
	}
	return containers
}

// pairsFor lists the examples from which to predict one of n.
func pairsFor(held, n int) (pairs [][2]int) {
	if !*everyPair {
		return [][2]int{{(held + 1) % n, (held + 2) % n}}
	}
	for i := range n {
		for j := range i {
			if i != held && j != held {
				pairs = append(pairs, [2]int{j, i})
			}
		}
	}
	return pairs
}

// TestHeldOut learns from two subjects of each recording, without the catalogue, and predicts a
// third. Its verdict may be undecided, but never the opposite of that on the real pods.
func TestHeldOut(t *testing.T) {
	files, err := filepath.Glob(*recordings)
	if err != nil || len(files) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	entries, err := load(t, "").List()
	if err != nil {
		t.Fatal(err)
	}
	off := map[string]string{}
	for _, entry := range entries {
		off[entry.Name] = producer.Off
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml"), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			byKind, rest := subjectsIn(read(t, string(data)))
			for _, kind := range slices.Sorted(maps.Keys(byKind)) {
				if subjects := byKind[kind]; len(subjects) > 2 {
					t.Logf("%s: %s", kind, holdOut(t, subjects, rest, off))
				}
			}
		})
	}
}

// holdOut predicts each subject in turn, and sums up how that went.
func holdOut(t *testing.T, subjects []*subject, rest []*manifest.Object, off map[string]string) string {
	t.Helper()
	catalogue, err := producer.Load(rules.New(), off, kube.EmbeddedVersion)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for held, s := range subjects {
		cluster := newTrialCluster(t, s, rest, catalogue, off)
		for _, pair := range pairsFor(held, len(subjects)) {
			a, b := subjects[pair[0]], subjects[pair[1]]
			learnt, err := learn.From(slices.Concat(rest, a.dump, b.dump), catalogue)
			if err != nil {
				t.Fatal(err)
			}
			outcome, details := cluster.try(read(t, string(learnt.Text)))
			counts[outcome]++
			text := fmt.Sprintf("%s from %s and %s: %s\n%s", s.given.GetName(), a.given.GetName(), b.given.GetName(), outcome, strings.Join(details, "\n"))
			if outcome == wrongFit || outcome == falseAlarm {
				t.Errorf("%s\n%s", text, learnt.Text)
			} else {
				t.Log(text)
			}
		}
	}
	return fmt.Sprint(counts)
}

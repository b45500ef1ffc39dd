// Package conformance runs the Pod cases of public policy libraries through the
// whole pipeline. Each suite takes its checkout's place from an environment
// variable and skips without it.
package conformance

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

// podCase is one expectation of a suite about one pod.
type podCase struct {
	name string
	pod  *manifest.Object
	// about picks the findings that the case is about.
	about func(result.Finding) bool
	// holds reports whether an outcome is the one that the suite expects.
	holds func(outcome) bool
}

// outcome is what became of a pod.
type outcome struct {
	findings []result.Finding
	object   map[string]any
	mutated  bool
}

const notACreation = "left out: about an update or a deletion"

// tally counts cases by class.
type tally map[string]int

func (counts tally) log(t *testing.T) {
	t.Helper()
	total := 0
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%5d  %s", counts[class], class)
		total += counts[class]
	}
	t.Logf("%5d  in all", total)
	if total == 0 {
		t.Error("found no Pod case")
	}
}

// library is the policies of one suite, ready to judge its pods.
type library struct {
	stage result.Stage
	rules []*manifest.Object
	start func(context.Context, *rules.Set) (admit.Engine, error)
}

// run classes each case. One that the pipeline answers differently must get the
// suite's answer from the same engine when no API server stands in front of it.
func (l library) run(t *testing.T, cases []podCase, counts tally) {
	t.Helper()
	var pods []*manifest.Object
	for _, c := range cases {
		pods = append(pods, c.pod)
	}
	l.rules = withNamespaces(l.rules, pods)
	judged := l.check(t, pods)
	for _, c := range cases {
		pod := judged[c.pod.Ref().String()]
		if pod == nil {
			t.Fatalf("%s: no verdict", c.name)
		}
		got := outcome{findings: l.pick(c, pod.Result.Findings), object: pod.Admitted.Object.Object}
		got.mutated = slices.ContainsFunc(pod.Admitted.Changes, func(c result.Change) bool { return strings.HasPrefix(strings.ToLower(c.By), string(l.stage)) })
		refused := slices.ContainsFunc(pod.Result.Findings, func(f result.Finding) bool { return f.Severity == result.Error && f.Stage == result.StageValidation })
		doubt := slices.IndexFunc(got.findings, func(f result.Finding) bool { return f.Severity == result.Undecided })
		class := ""
		switch {
		case doubt >= 0:
			class = "undecided: " + cause(t, got.findings[doubt].Message)
		case c.holds(got):
			counts["agrees"]++
			continue
		case !l.agreesAlone(t, c, pod.Result.Verdict):
			t.Errorf("%s: the engine disagrees with the suite; findings: %v", c.name, got.findings)
			class = "WRONG"
		case refused:
			class = "differs: the server refuses the pod first"
		default:
			class = "differs: the server defaults the pod first"
		}
		counts[class]++
		t.Logf("%s: %s (%s)", c.name, class, pod.Result.Verdict)
	}
}

func (l library) pick(c podCase, findings []result.Finding) []result.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f result.Finding) bool { return f.Stage != l.stage || c.about != nil && !c.about(f) })
}

// check runs the pipeline, and returns the pods by their reference.
func (l library) check(t *testing.T, pods []*manifest.Object) map[string]*check.Pod {
	t.Helper()
	files := workspace.New(nil)
	checker, err := check.New(files, check.Options{Inputs: discover.Options{Inputs: []string{save(t, pods)}}, Rules: []string{save(t, l.rules)}})
	if err != nil {
		t.Fatal(err)
	}
	defer checker.Close()
	run, err := checker.Run(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	judged := map[string]*check.Pod{}
	for _, pod := range run.Pods {
		judged[pod.Owner.Ref().String()] = pod
	}
	return judged
}

// agreesAlone also accepts a refused pod that the engine alone could not decide.
func (l library) agreesAlone(t *testing.T, c podCase, verdict result.Verdict) bool {
	t.Helper()
	alone := l.alone(t, c)
	if result.Has(alone.findings, result.Undecided) {
		return verdict == result.Refused
	}
	return c.holds(alone)
}

// alone gives the engine the pod as the suite spells it.
func (l library) alone(t *testing.T, c podCase) outcome {
	t.Helper()
	set := rules.New(l.rules...)
	engine, err := l.start(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	if engine.Close != nil {
		defer engine.Close()
	}
	req := &admit.Request{
		Object: &c.pod.Unstructured, Pod: &corev1.Pod{}, Resource: corev1.SchemeGroupVersion.WithResource("pods"),
		Namespace: request.UnknownNamespace(c.pod.GetNamespace()),
	}
	req.Namespace.Known = true
	maps.Copy(req.Namespace.Labels, set.Get("", "Namespace", "", req.Namespace.Name).GetLabels())
	var said admit.Outcome
	mutated := false
	for _, m := range engine.Mutators {
		mutation := m.Mutate(t.Context(), req)
		if said.Add(mutation.Outcome); mutation.Object != nil {
			req.Object, mutated = &unstructured.Unstructured{Object: mutation.Object}, true
		}
	}
	for _, v := range engine.Validators {
		said.Add(v.Validate(t.Context(), req))
	}
	return outcome{findings: l.pick(c, said.Findings), object: req.Object.Object, mutated: mutated}
}

// cause names why a case is undecided. Only the documented causes count.
func cause(t *testing.T, message string) string {
	t.Helper()
	for _, c := range [][2]string{
		{"may not reach the network", "needs the network"},
		{"who sends the request", "depends on the requester"},
		{"needs ConfigMap", "needs a ConfigMap that the suite only mocks"},
	} {
		if strings.Contains(message, c[0]) {
			return c[1]
		}
	}
	t.Errorf("undecided for no accepted cause: %s", message)
	return "WRONG"
}

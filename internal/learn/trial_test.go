package learn_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/recording"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
)

// The outcomes of a prediction, from the best to the worst.
const (
	matches      = "matches"
	samePods     = "same pods, some verdict undecided"
	otherPods    = "other pods"
	notPredicted = "not predicted"
	falseAlarm   = "false alarm"
	wrongFit     = "wrong fit"
)

// trialCluster judges a subject under rules that its real pods only just pass, or fail.
type trialCluster struct {
	t         *testing.T
	given     *manifest.Object
	namespace *manifest.Object
	// beside are the other objects that the user has in that namespace.
	beside   []*manifest.Object
	off      map[string]string
	realPods []*result.Pod
	trials   []trial
}

// trial is some rules, with their verdict on the real pods.
type trial struct {
	name    string
	rules   []*manifest.Object
	verdict result.Verdict
}

func newTrialCluster(t *testing.T, s *subject, rest []*manifest.Object, catalogue *producer.Catalogue, off map[string]string) *trialCluster {
	t.Helper()
	c := &trialCluster{t: t, given: s.given, off: off}
	name := s.made[0].GetNamespace()
	if c.namespace = rules.New(rest...).Get("", "Namespace", "", name); c.namespace == nil {
		c.namespace = read(t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+name+"}}")[0]
	}
	if learn.IsWorkload(s.given) {
		c.given, s.made = standIn(s.given, podIn(s.given)), s.made[:1]
		c.beside = slices.DeleteFunc(slices.Clone(rest), func(o *manifest.Object) bool { return o.GetNamespace() != name || learn.IsWorkload(o) })
	}
	var made []*manifest.Object
	for _, o := range recording.Cut(s.made, catalogue) {
		workload := manifest.New(o, result.Origin{})
		made = append(made, standIn(workload, podIn(workload)))
	}
	add := func(title string, objects ...*manifest.Object) *result.Result {
		r := c.judge(made, objects)
		c.trials = append(c.trials, trial{title, objects, verdictOf(r)})
		return r
	}
	rule := func(kind, spec string) *manifest.Object {
		return read(t, fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: trial, namespace: %s}, spec: %s}", kind, name, spec))[0]
	}
	unruled := add("no rules")
	if c.realPods = unruled.Pods; verdictOf(unruled) != result.Fits {
		t.Fatalf("the real pods of %s do not fit by themselves%s", s.given.Ref(), firstReason(unruled))
	}
	for _, level := range []string{"baseline", "restricted"} {
		add(level, c.namespace.With(fieldpath.Keys("metadata", "labels", "pod-security.kubernetes.io/enforce"), level))
	}
	add("quota on limits", rule("ResourceQuota", "{hard: {limits.cpu: 1k, limits.memory: 1Pi}}"))
	roomy, defaults := rule("ResourceQuota", "{hard: {requests.cpu: 1k, requests.memory: 1Pi}}"), rule("LimitRange", "{limits: [{type: Container, defaultRequest: {cpu: 1m, memory: 1Mi}}]}")
	add("quota on requests", roomy)
	for _, use := range c.judge(made, []*manifest.Object{roomy, defaults}).Quotas {
		if total := resource.MustParse(use.Min); !total.IsZero() {
			for _, short := range shortfalls() {
				add(fmt.Sprintf("quota on %s, %dm short", use.Resource, short), defaults, rule("ResourceQuota", fmt.Sprintf("{hard: {%s: %dm}}", use.Resource, total.MilliValue()-short)))
			}
		}
	}
	var most int64
	for _, pod := range c.realPods {
		for _, container := range pod.Containers {
			most = max(most, container.Resources.Limits.Memory().Value(), container.Resources.Requests.Memory().Value())
		}
	}
	for _, short := range shortfalls() {
		if most > 0 {
			add(fmt.Sprintf("LimitRange on memory, %d short", short), rule("LimitRange", fmt.Sprintf("{limits: [{type: Container, max: {memory: %d}}]}", most-short)))
		}
	}
	return c
}

// shortfalls lists by how much a bound is below what the real pods need.
func shortfalls() []int64 {
	if *everyPair {
		return []int64{0, 1}
	}
	return []int64{1}
}

func podIn(o *manifest.Object) map[string]any {
	if o.GetKind() == "Pod" {
		return learn.BeforeAdmission(o)
	}
	value, _ := predict.TemplatePath(o.GetKind()).Get(o.Object)
	template, _ := value.(map[string]any)
	return template
}

// standIn is a valid workload with the pods of a recorded one.
func standIn(o *manifest.Object, pod map[string]any) *manifest.Object {
	template := fieldpath.Keys("metadata", "labels", "trial").Set(map[string]any{"spec": pod["spec"], "metadata": pod["metadata"]}, "trial")
	api, kind := "apps/v1", "ReplicaSet"
	spec := map[string]any{"selector": map[string]any{"matchLabels": map[string]any{"trial": "trial"}}, "template": template}
	if replicas, stated, _ := unstructured.NestedInt64(o.Object, "spec", "replicas"); stated {
		spec["replicas"] = replicas
	}
	if strings.HasSuffix(o.GetKind(), "Job") {
		api, kind, spec["manualSelector"] = "batch/v1", "Job", true
		spec["template"] = fieldpath.Keys("spec", "restartPolicy").Set(template, "Never")
	}
	return manifest.New(map[string]any{
		"apiVersion": api, "kind": kind, "metadata": map[string]any{"name": o.GetName(), "namespace": o.GetNamespace()}, "spec": spec,
	}, result.Origin{})
}

func (c *trialCluster) judge(inputs, objects []*manifest.Object) *result.Result {
	c.t.Helper()
	checker, err := check.New(workspace.New(nil), check.Options{Live: rules.New(c.namespace).With(objects...), Producers: c.off})
	if err != nil {
		c.t.Fatal(err)
	}
	defer checker.Close()
	run, err := checker.RunApps(c.t.Context(), []*source.App{{Route: source.Manifests, Namespace: c.namespace.GetName(), Objects: inputs}})
	if err != nil {
		c.t.Fatal(err)
	}
	return &run.Result
}

func verdictOf(r *result.Result) result.Verdict {
	switch {
	case r.Has(result.Error):
		return result.Refused
	case r.Has(result.Undecided):
		return result.VerdictUndecided
	}
	return result.Fits
}

// try compares the prediction of learnt producers with the real pods.
func (c *trialCluster) try(producers []*manifest.Object) (outcome string, details []string) {
	c.t.Helper()
	found := []string{matches}
	var unseen []string
	for i, trial := range c.trials {
		r := c.judge([]*manifest.Object{c.given}, slices.Concat(trial.rules, c.beside, producers))
		if i == 0 {
			if len(producers) == 0 {
				return notPredicted, nil
			}
			for _, pod := range r.Pods {
				unseen = append(unseen, slices.DeleteFunc(pod.Assumptions, func(text string) bool { return !strings.Contains(text, "example") || strings.Contains(text, "learnt") })...)
			}
			if details = slices.Concat(lacking("not predicted:", c.realPods, r.Pods), lacking("not made:", lasting(r.Pods), c.realPods)); len(details) > 0 {
				found = append(found, otherPods)
			}
		}
		if verdict := verdictOf(r); verdict != trial.verdict {
			found = append(found, map[result.Verdict]string{result.Fits: wrongFit, result.Refused: falseAlarm, result.VerdictUndecided: samePods}[verdict])
			details = append(details, fmt.Sprintf("%s: %s, and really %s%s", trial.name, verdict, trial.verdict, firstReason(r)))
		}
	}
	order := []string{matches, samePods, otherPods, falseAlarm, wrongFit}
	return slices.MaxFunc(found, func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) }), append(result.Distinct(unseen), details...)
}

func firstReason(r *result.Result) string {
	findings := slices.Clone(r.Findings)
	for _, pod := range r.Pods {
		findings = append(findings, pod.Findings...)
	}
	for _, severity := range []result.Severity{result.Error, result.Undecided} {
		if i := slices.IndexFunc(findings, func(f result.Finding) bool { return f.Severity == severity }); i >= 0 {
			return ": " + findings[i].Message
		}
	}
	return ""
}

// lasting leaves out the pods that a recording may have missed, such as those of Jobs.
func lasting(pods []*result.Pod) []*result.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *result.Pod) bool { return pod.Count.Min == 0 })
}

// lacking lists the pods whose containers and resources none of the others has.
func lacking(title string, pods, others []*result.Pod) (lines []string) {
	sizes := func(pod *result.Pod) string {
		containers := map[string]corev1.ResourceRequirements{}
		for _, c := range pod.Containers {
			containers[fmt.Sprint(c.Role, " ", c.Name)] = c.Resources
		}
		text, _ := json.Marshal(containers)
		return string(text)
	}
	for _, pod := range pods {
		if !slices.ContainsFunc(others, func(other *result.Pod) bool { return sizes(other) == sizes(pod) }) {
			lines = append(lines, title+" "+sizes(pod))
		}
	}
	return result.Distinct(lines)
}

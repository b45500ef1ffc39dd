package admit_test

import (
	"context"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// plainServer stores what it is given.
type plainServer struct{}

func (plainServer) Decode(req admit.Request, content map[string]any, _ bool) (admit.Request, []result.Finding) {
	req.Object = &unstructured.Unstructured{Object: content}
	return req, nil
}

func (plainServer) WithPod(req admit.Request, _ *corev1.Pod) admit.Request { return req }

func (plainServer) Create(_ context.Context, req admit.Request) (admit.Request, []result.Finding) {
	return req, nil
}

// probe logs its calls, and sets a field of its name if it is one that changes.
type probe struct {
	name           string
	hook           admit.Hook
	changes, skips bool
	calls          *[]string
}

func (p probe) Hook() admit.Hook { return p.hook }

func (p probe) Mutate(_ context.Context, req *admit.Request) admit.Mutation {
	*p.calls = append(*p.calls, p.name)
	if !p.changes {
		return admit.Mutation{Skipped: p.skips}
	}
	return admit.Mutation{By: p.name, Object: fieldpath.Keys(p.name).Set(req.Object.Object, true)}
}

func TestReinvocation(t *testing.T) {
	webhook := func(name string, reinvoke, changes bool) probe {
		return probe{name: name, hook: admit.Hook{Phase: admit.Webhook, Configuration: name, Reinvoke: reinvoke}, changes: changes}
	}
	tree := probe{name: "tree", changes: true}
	skipped := webhook("a", true, false)
	skipped.skips = true
	for want, probes := range map[string][]probe{
		"tree a":            {webhook("a", true, false), tree},
		"tree a b tree":     {webhook("b", true, true), webhook("a", false, false), tree},
		"tree a b c tree a": {webhook("a", true, false), webhook("b", false, true), webhook("c", true, false), tree},
		"a b":               {skipped, webhook("b", false, true)},
		"policy a policy":   {webhook("a", true, false), {name: "policy", hook: admit.Hook{Phase: admit.Policy, Reinvoke: true}, changes: true}},
	} {
		var calls []string
		var engine admit.Engine
		for _, p := range probes {
			p.calls = &calls
			engine.Mutators = append(engine.Mutators, p)
		}
		admit.NewChain(plainServer{}, engine).Admit(t.Context(), admit.Request{}, map[string]any{})
		if got := strings.Join(calls, " "); got != want {
			t.Errorf("called %q, want %q", got, want)
		}
	}
}

func TestUnknownNamespaceMatchesByNameOnly(t *testing.T) {
	for text, want := range map[string]request.Match{
		"kubernetes.io/metadata.name=shop":        request.Yes,
		"kubernetes.io/metadata.name=ci,team=web": request.No,
		"!team": request.Maybe,
	} {
		selector, err := metav1.ParseToLabelSelector(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := request.UnknownNamespace("shop").Matches(selector); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

package export_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/intree"
	"podtailor.dev/podtailor/internal/admit/policy"
	"podtailor.dev/podtailor/internal/admit/profiles"
	"podtailor.dev/podtailor/internal/export"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/profile/profiletest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(text string) []*manifest.Object { return must(manifest.Read("given.yaml", []byte(text))) }

// injector is a webhook that runs after podtailor's.
type injector struct{}

func (injector) Hook() admit.Hook { return admit.Hook{Phase: admit.Webhook, Configuration: "zzz"} }

func (injector) Mutate(_ context.Context, req *admit.Request) admit.Mutation {
	if req.Pod.Labels["tier"] != "web" {
		return admit.Mutation{}
	}
	pod := req.Pod.DeepCopy()
	pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "app-agent", Image: "agent:1"})
	return admit.Mutation{Pod: pod, By: "an injector"}
}

// compare takes pods through two admission chains, one with the webhook and one
// with the exported policy, and returns how many the webhook changed.
func compare(t *testing.T, objects, pods []*manifest.Object) (changed int) {
	t.Helper()
	set := rules.New(objects...)
	only := slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool { return !profile.Is(o) })
	text := must(export.Policy(only, export.Options{
		Name: "p", APIVersion: must(export.APIVersionFor(set, "1.36")), LimitRanges: set.OfKind("", "LimitRange"), Annotations: true,
	}))
	// So that an expression which fails shows, and is not passed over.
	strict := strings.Replace(string(text), "failurePolicy: Ignore", "failurePolicy: Fail", 1)
	chain := func(engine admit.Engine) *admit.Chain {
		return admit.NewChain(kube.NewServer(set, must(kube.ParseVersion(kube.EmbeddedVersion))), must(intree.New(set)), engine).With(injector{})
	}
	byWebhook, byPolicy := chain(must(profiles.New(t.Context(), set))), chain(must(policy.New(t.Context(), set.With(read(strict)...))))
	for _, pod := range pods {
		req := admit.Request{Namespace: request.UnknownNamespace(pod.GetNamespace())}
		if ns := set.Get("", "Namespace", "", pod.GetNamespace()); ns != nil {
			req.Namespace.Labels, req.Namespace.Known = ns.GetLabels(), true
		}
		want, got := byWebhook.Admit(t.Context(), req, pod.Object), byPolicy.Admit(t.Context(), req, pod.Object)
		if want.Pod.Annotations["podtailor.dev/changes"] != "" {
			changed++
		}
		delete(want.Pod.Annotations, "podtailor.dev/changes")
		if result.Has(want.Findings, result.Error) {
			continue
		}
		byValue := cmp.Comparer(func(a, b resource.Quantity) bool { return a.Cmp(b) == 0 })
		if diff := cmp.Diff(want.Pod.Spec, got.Pod.Spec, byValue, cmpopts.EquateEmpty()) + cmp.Diff(want.Pod.Labels, got.Pod.Labels, cmpopts.EquateEmpty()) +
			cmp.Diff(want.Pod.Annotations, got.Pod.Annotations, cmpopts.EquateEmpty()); diff != "" || result.Has(got.Findings, result.Error) {
			t.Fatalf("%s\n%s\n%v\n(-webhook +policy):\n%s", must(json.Marshal(objects)), must(json.Marshal(pod)), got.Findings, diff)
		}
	}
	return changed
}

func TestGeneratedPodsComeOutAsFromTheWebhook(t *testing.T) {
	seeds, podsEach, changed := 70, 15, 0
	if testing.Short() {
		seeds = 5
	}
	for seed := range seeds {
		g := profiletest.New(uint64(seed))
		var objects, pods []*manifest.Object
		if g.IntN(2) == 0 {
			objects = append(objects, manifest.New(g.LimitRange("shop"), result.Origin{}))
		}
		for i := range 1 + g.IntN(3) {
			objects = append(objects, manifest.New(g.Profile("shop", fmt.Sprint("p", i)), result.Origin{}))
		}
		for range podsEach {
			pods = append(pods, manifest.New(g.Pod("shop", "pod"), result.Origin{}))
		}
		changed += compare(t, objects, pods)
	}
	if changed < seeds*podsEach/2 {
		t.Errorf("only %d pods were changed, which proves too little", changed)
	}
}

func TestSelectorsAndFaultyAnnotations(t *testing.T) {
	objects := read(`
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {env: prod}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: lab, labels: {env: ""}}}
---
apiVersion: podtailor.dev/v1alpha1
kind: ClusterPodProfile
metadata: {name: production}
spec:
  namespaceSelector: {matchExpressions: [{key: env, operator: NotIn, values: [""]}]}
  podSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}
  ownerKinds: [Deployment, Pod]
  nodeSelector: {example.com/pool: a}
  containers: [{name: "a?p", default: {requests: {cpu: 50m, memory: null}}}]`)
	bare := read(`{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: app, image: a}]}}`)[0]
	with := func(namespace, key string, value any) *manifest.Object {
		return bare.InNamespace(namespace).With(fieldpath.Keys("metadata", key), value)
	}
	owned := with("shop", "ownerReferences", []any{map[string]any{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "r", "uid": "u", "controller": true}})
	pods := []*manifest.Object{
		bare.InNamespace("shop"), bare.InNamespace("lab"), bare.InNamespace("kube-system"), with("shop", "labels", map[string]any{"skip": ""}),
		owned, owned.With(fieldpath.Keys("metadata", "labels"), map[string]any{"pod-template-hash": "1"}),
	}
	for _, text := range []string{
		" limits.cpu = 1 , requests.memory=1Mi,", "limits.cpu=", "limits.cpu=-", "limits.cpu=-1", "limits.cpu=1e999999999", "limits.cpu=1,limits.cpu=2", "cpu=1", "=", "-",
		"limits.cpu=1,requests.cpu=2", "limits.example.com/gpu=0.5", "limits.hugepages-2Mi=3Mi", "limits.hugepages-2Mi=2Mi", "limits.hugepages-0=1", "limits.a/b/c=1", "limits.pods=1",
	} {
		pods = append(pods, with("lab", "annotations", map[string]any{"resources.podtailor.dev/app": text}))
	}
	if changed := compare(t, objects, pods); changed != 4 {
		t.Errorf("%d pods were changed, want 4", changed)
	}
}

func TestManyProfilesStayWithinTheLimitsOfCEL(t *testing.T) {
	many := func(n int) (all []*manifest.Object) {
		for i := range n {
			all = append(all, read(fmt.Sprintf(`{apiVersion: podtailor.dev/v1alpha1, kind: PodProfile, metadata: {name: p, namespace: n%d}, spec: {tolerations: [{key: k, operator: Exists}]}}`, i))...)
		}
		return all
	}
	if compare(t, many(300), read(`{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: n7}, spec: {containers: [{name: app, image: a}]}}`)) != 1 {
		t.Error("the pod was not changed")
	}
	if _, err := export.Policy(many(1500), export.Options{Name: "p"}); err == nil || !strings.Contains(err.Error(), "past the limit of") {
		t.Errorf("got %v, want a refusal", err)
	}
}

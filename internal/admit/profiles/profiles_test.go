package profiles_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/intree"
	"podtailor.dev/podtailor/internal/admit/profiles"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile/profiletest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

func read(t *testing.T, documents ...string) []*manifest.Object {
	t.Helper()
	objects, err := manifest.Read("rules.yaml", []byte(strings.Join(documents, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func admitPod(t *testing.T, set *rules.Set, pod *manifest.Object, webhook bool) *admit.Admitted {
	t.Helper()
	version, _ := kube.ParseVersion(kube.EmbeddedVersion)
	plugins, err := intree.New(set)
	var engine admit.Engine
	if err == nil && webhook {
		engine, err = profiles.New(t.Context(), set)
	}
	if err != nil {
		t.Fatal(err)
	}
	req := admit.Request{Namespace: request.UnknownNamespace(pod.GetNamespace())}
	return admit.NewChain(kube.NewServer(set, version), plugins, engine).Admit(t.Context(), req, pod.Object)
}

func TestWhereTheWebhookActs(t *testing.T) {
	profile := func(kind, more string) string {
		return `{apiVersion: podtailor.dev/v1alpha1, kind: ` + kind + `, metadata: {name: p, namespace: shop}, spec: {containers: [{name: "*", default: {limits: {cpu: 1}}}], ` + more + `}}`
	}
	webhook := func(selector string) string {
		return `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: ours}, webhooks: [{name: pods.podtailor.dev, ` + selector + `}]}`
	}
	const (
		asks    = "resources.podtailor.dev/app: limits.cpu=2"
		assumed = "assumed: podtailor's webhook, which applies profiles and resources.podtailor.dev annotations, is assumed to be installed"
		prod    = "namespaceSelector: {matchLabels: {env: prod}}"
		unknown = `depends on the labels of namespace "shop", which is not among the rules`
	)
	for _, c := range []struct {
		name, namespace, annotation string
		rules                       []string
		snapshot                    bool
		want                        string
	}{
		{"nothing", "shop", "", nil, false, "0"},
		{"profile", "shop", "", []string{profile("PodProfile", "")}, false, "1; " + assumed},
		{"annotation alone", "shop", asks, nil, false, "2; " + assumed},
		{"known webhook", "shop", asks, []string{webhook("")}, true, "2"},
		{"known absent", "shop", asks, nil, true, "0; warning: annotation has no effect: the cluster does not run podtailor's webhook"},
		{"kube-system", "kube-system", "", []string{profile("ClusterPodProfile", "")}, false, "0"},
		{"own namespace", "podtailor-system", asks, nil, false, "0; warning: annotation has no effect: podtailor's webhook is not called for this pod"},
		{"object selector", "shop", "", []string{profile("PodProfile", ""), webhook("objectSelector: {matchLabels: {a: b}}")}, false,
			"0; warning: PodProfile shop/p has no effect: podtailor's webhook is not called for this pod"},
		{"unknown namespace", "shop", "", []string{profile("ClusterPodProfile", prod)}, false, "0; undecided: ClusterPodProfile p " + unknown},
		{"that would change nothing", "shop", asks, []string{profile("ClusterPodProfile", prod)}, false, "2; " + assumed},
		{"webhook may be called", "shop", asks, []string{webhook(prod)}, false, "2; undecided: whether podtailor's webhook is called " + unknown},
	} {
		set := rules.New(read(t, c.rules...)...)
		set.Snapshot = c.snapshot
		pod := read(t, fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: %s, annotations: {%s}}, spec: {containers: [{name: app, image: app}]}}", c.namespace, c.annotation))
		admitted := admitPod(t, set, pod[0], true)
		got := admitted.Pod.Spec.Containers[0].Resources.Limits.Cpu().String()
		for _, f := range admitted.Findings {
			if f.Stage == result.StageProfile {
				got += fmt.Sprintf("; %s: %s", f.Severity, f.Message)
			}
		}
		for _, text := range admitted.Assumptions {
			if strings.Contains(text, "podtailor") {
				got += "; assumed: " + text
			}
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestBareFractionIsRefusedAsByTheCRD(t *testing.T) {
	_, err := profiles.New(t.Context(), rules.New(read(t,
		"apiVersion: podtailor.dev/v1alpha1\nkind: ClusterPodProfile\nmetadata: {name: p}\nspec:\n  containers: [{name: a, default: {limits: {cpu: 0.5}}}]")...))
	want := `rules.yaml:5: ClusterPodProfile p: spec.containers[0].default.limits.cpu is a fraction, which a cluster takes only as text: write "0.5"`
	if fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

// The judge is the API server's own validation and LimitRanger.
func TestAdmissiblePodStaysAdmissible(t *testing.T) {
	judged := 0
	rapid.Check(t, func(rt *rapid.T) {
		g := profiletest.New(rapid.Uint64().Draw(rt, "seed"))
		var objects []*manifest.Object
		for i := range 1 + g.IntN(3) {
			objects = append(objects, manifest.New(g.Profile("shop", fmt.Sprint("p", i)), result.Origin{}))
		}
		if g.IntN(2) == 0 {
			objects = append(objects, manifest.New(g.LimitRange("shop"), result.Origin{}))
		}
		set, pod := rules.New(objects...), manifest.New(g.Pod("shop", "pod"), result.Origin{})
		if result.Has(admitPod(t, set, pod, false).Findings, result.Error) {
			return
		}
		if judged++; result.Has(admitPod(t, set, pod, true).Findings, result.Error) {
			rt.Fatalf("%v\n%v", admitPod(t, set, pod, true).Findings, pod.Object)
		}
	})
	if judged < 20 {
		t.Errorf("only %d generated pods were admissible", judged)
	}
}

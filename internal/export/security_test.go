package export_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/export"
	"podtailor.dev/podtailor/internal/manifest"
)

func TestSecurityContextsAndLabelsComeOutAsFromTheWebhook(t *testing.T) {
	seeds, podsEach, changed := 30, 25, 0
	if testing.Short() {
		seeds = 3
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		// some draws a map. Each field is one of its choices, which | separates, or absent.
		some := func(fields ...string) string {
			var drawn []string
			for _, field := range fields {
				if choices := strings.Split(field, "|"); random.IntN(5) < 2 {
					drawn = append(drawn, choices[random.IntN(len(choices))])
				}
			}
			return "{" + strings.Join(drawn, ", ") + "}"
		}
		shared := []string{"runAsNonRoot: true", "runAsUser: 7|runAsUser: 8", "runAsGroup: 9", "seccompProfile: {type: RuntimeDefault}"}
		var objects, pods []*manifest.Object
		for i := range 2 {
			rule := func() string {
				return some(append(shared, "allowPrivilegeEscalation: false", "readOnlyRootFilesystem: true", "capabilities: {drop: [ALL]}|capabilities: {drop: [NET_RAW, ALL]}")...)
			}
			objects = append(objects, read(fmt.Sprintf(`{apiVersion: podtailor.dev/v1alpha1, kind: ClusterPodProfile, metadata: {name: p%d}, spec: {securityContext: %s,
containers: [{name: "*", securityContext: %s}, {name: app, roles: [regular], securityContext: %s}], labels: %s, annotations: %s, imagePullSecrets: [{name: s%d}]}}`,
				i, some(shared...), rule(), rule(), some("a/b: one|a/b: two"), some("c: one|c: two"), random.IntN(2)))...)
		}
		has := []string{"runAsNonRoot: false", "runAsUser: 0|runAsUser: 1", "runAsGroup: 0", "seccompProfile: {type: Unconfined}|seccompProfile: {type: Localhost, localhostProfile: p}"}
		for range podsEach {
			own := func() string {
				return some(append(has, "privileged: true|allowPrivilegeEscalation: true", "capabilities: {add: [SYS_ADMIN]}|capabilities: {drop: [NET_RAW], add: [CHOWN]}")...)
			}
			pods = append(pods, read(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: shop, labels: %s, annotations: %s}, spec: {securityContext: %s,
imagePullSecrets: [{name: s1}], initContainers: [{name: setup, image: a}], containers: [{name: app, image: a, securityContext: %s}, {name: other, image: a, securityContext: %s}]}}`,
				some("tier: web", "a/b: own"), some("container.seccomp.security.alpha.kubernetes.io/setup: unconfined"), some(has...), own(), own()))...)
		}
		changed += compare(t, objects, pods)
	}
	if changed < seeds*podsEach/2 {
		t.Errorf("only %d pods were changed, which proves too little", changed)
	}
}

func TestWhatAPolicyCannotExpressIsRefusedByName(t *testing.T) {
	for spec, want := range map[string]string{
		"{mirrors: [{from: docker.io, to: example.com}]}":            "given.yaml:1: ClusterPodProfile p: a policy cannot express spec.mirrors; use the webhook or the post-renderer for this profile",
		"{labels: {a: b}, podSelector: {matchLabels: {a: another}}}": "given.yaml:1: ClusterPodProfile p: a policy cannot express the label a, since ClusterPodProfile p selects pods by it",
	} {
		_, err := export.Policy(read("{apiVersion: podtailor.dev/v1alpha1, kind: ClusterPodProfile, metadata: {name: p}, spec: "+spec+"}"), export.Options{Name: "p"})
		if fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

package profile_test

import (
	"fmt"
	"testing"

	"podtailor.dev/podtailor/internal/profile"
)

func TestSelect(t *testing.T) {
	set := profile.NewSet(read(t,
		"PodProfile all {}",
		"PodProfile web {podSelector: {matchLabels: {tier: web}}}",
		"PodProfile deployed {ownerKinds: [Deployment]}",
		"PodProfile bare {ownerKinds: [Pod]}",
		"ClusterPodProfile prod {namespaceSelector: {matchLabels: {env: prod}}}",
		"ClusterPodProfile named {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ci}}}",
	))
	const replicaSet = "ownerReferences: [{kind: Job}, {kind: ReplicaSet, controller: true}]"
	shop := profile.Namespace{Name: "shop", Known: true}
	for _, c := range []struct {
		metadata string
		ns       profile.Namespace
		want     string
	}{
		{"labels: {tier: web}", shop, "[web bare all] []"},
		{replicaSet, shop, "[all] []"},
		{replicaSet + ", labels: {pod-template-hash: abc}", shop, "[deployed all] []"},
		{"", profile.Namespace{Name: "other", Known: true, Labels: map[string]string{"env": "prod"}}, "[prod] []"},
		{"", profile.Namespace{Name: "ci"}, "[named] [prod]"},
	} {
		pod := decode(t, "metadata: {"+c.metadata+"}")
		names := func(profiles []*profile.Profile) (out []string) {
			for _, p := range profiles {
				out = append(out, p.Ref.Name)
			}
			return out
		}
		selected, undecided := set.Select(pod, profile.OwnerKinds(pod), c.ns)
		if got := fmt.Sprint(names(selected), names(undecided)); got != c.want {
			t.Errorf("{%s} in %s: got %s, want %s", c.metadata, c.ns.Name, got, c.want)
		}
	}
}

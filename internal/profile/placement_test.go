package profile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/profile"
)

func nodeTerms(terms ...string) string {
	return "{affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + strings.Join(terms, ",") + "]}}}}"
}

func TestPlacement(t *testing.T) {
	has := func(keys ...string) string {
		return "matchExpressions: [{key: " + strings.Join(keys, ", operator: Exists}, {key: ") + ", operator: Exists}]"
	}
	term := func(keys ...string) string { return "{" + has(keys...) + "}" }
	many := func(prefix string, n int) (out []string) {
		for i := range n {
			out = append(out, term(fmt.Sprint(prefix, i)))
		}
		return out
	}
	const pin = "matchFields: [{key: metadata.name, operator: In, values: [node-1]}]"
	anti := func(terms string) string {
		return "{affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [" + terms + "]}}}"
	}
	spread := func(key string, skew int) string {
		return fmt.Sprintf("{topologyKey: %s, maxSkew: %d, whenUnsatisfiable: DoNotSchedule}", key, skew)
	}
	for _, c := range []struct{ name, has, profile, want, warning string }{
		{"tolerations", "{tolerations: [{key: a, operator: Equal, value: b}]}", "{tolerations: [{key: a, value: b}, {key: a, operator: Exists}]}",
			"{tolerations: [{key: a, operator: Equal, value: b}, {key: a, operator: Exists}]}", ""},
		{"node selector", "{nodeSelector: {pool: a}}", "{nodeSelector: {pool: b, a.io/zone: c}}", "{nodeSelector: {pool: a, a.io/zone: c}}",
			"PodProfile shop/p leaves nodeSelector.pool as it is: the pod already has another value"},
		{"first node affinity", "{}", nodeTerms(term("a"), term("b")), nodeTerms(term("a"), term("b")), ""},
		{"terms multiply", nodeTerms(term("a"), term("b")), nodeTerms(term("c"), term("d")),
			nodeTerms(term("a", "c"), term("a", "d"), term("b", "c"), term("b", "d")), ""},
		{"a DaemonSet's pod stays pinned", nodeTerms("{" + pin + "}"), nodeTerms(term("a")), nodeTerms("{" + pin + ", " + has("a") + "}"), ""},
		{"an implied term and an empty one stay", nodeTerms(term("a", "b"), "{}"), nodeTerms(term("c"), term("b")), nodeTerms(term("a", "b"), "{}"), ""},
		{"too many terms", nodeTerms(many("a", 20)...), nodeTerms(many("b", 20)...), nodeTerms(many("a", 20)...),
			"PodProfile shop/p leaves the required node affinity as it is: it would pass the limit of 256 terms"},
		{"as the server stores it", anti("{topologyKey: a, labelSelector: {}}"), anti("{topologyKey: a, namespaces: [], labelSelector: {matchLabels: {}}}"),
			anti("{topologyKey: a, labelSelector: {}}"), ""},
		{"an empty selector is not none", anti("{topologyKey: a}"), anti("{topologyKey: a, labelSelector: {}}"), anti("{topologyKey: a}, {topologyKey: a, labelSelector: {}}"), ""},
		{"spread", "{topologySpreadConstraints: [" + spread("a", 1) + "]}", "{topologySpreadConstraints: [" + spread("a", 2) + "," + spread("b", 2) + "]}",
			"{topologySpreadConstraints: [" + spread("a", 1) + "," + spread("b", 2) + "]}", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			after, warning := apply(t, decode(t, "spec: "+c.has), read(t, "PodProfile p "+c.profile), profile.Options{})
			if diff := cmp.Diff(decode(t, c.want), after["spec"]) + cmp.Diff(c.warning, warning); diff != "" {
				t.Error(diff)
			}
		})
	}
}

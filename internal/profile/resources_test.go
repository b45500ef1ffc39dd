package profile_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/profile"
)

func TestResources(t *testing.T) {
	named := func(kind, name, rule string) string {
		return kind + " " + name + ` {containers: [{name: "*", ` + rule + "}]}"
	}
	one := func(rule string) []string { return []string{named("PodProfile", "p", rule)} }
	const (
		cpu1, cpu2  = "{limits: {cpu: '1'}}", "{limits: {cpu: '2'}}"
		ask         = "resources.podtailor.dev/app: "
		limitRanger = "kubernetes.io/limit-ranger: 'LimitRanger plugin set: cpu, memory request for container app; cpu limit for container app'"
		ignored     = `annotation "resources.podtailor.dev/app" is ignored: `
		left        = `PodProfile shop/p leaves the cpu of container "app" as it is: `
	)
	for _, c := range []struct {
		name, has, annotations, podLevel, limitRange string
		profiles                                     []string
		template                                     bool
		// An empty want is for no change.
		want, warning string
	}{
		{name: "default fills only what is absent", has: "{requests: {cpu: 10m}}", profiles: one("default: {requests: {cpu: 50m, memory: 64Mi}}"),
			want: "{requests: {cpu: 10m, memory: 64Mi}}"},
		{name: "equal values keep their spelling", has: "{requests: {cpu: 0.1, memory: 1024Mi}}", profiles: one("override: {requests: {cpu: 100m, memory: 1Gi}}")},
		{name: "a default limit rises to the request", has: "{requests: {cpu: 2}}", profiles: one("default: " + cpu1), want: "{requests: {cpu: 2}, limits: {cpu: '2'}}",
			warning: `PodProfile shop/p sets limits.cpu of container "app" to 2, since a request cannot be above its limit`},
		{name: "a forced limit lowers the request", has: "{requests: {cpu: 2}}", profiles: one("override: " + cpu1), want: "{requests: {cpu: '1'}, limits: {cpu: '1'}}",
			warning: `PodProfile shop/p sets requests.cpu of container "app" to 1, since a request cannot be above its limit`},
		{name: "a limit stands for a missing request", has: cpu1, profiles: one("default: {requests: {cpu: 50m}}"), template: true},
		{name: "a removed limit stays as the request", has: cpu1, profiles: one("remove: [limits.cpu]"), template: true, want: "{requests: {cpu: '1'}}"},
		{name: "unless that is removed too", has: cpu1, profiles: one("remove: [limits.cpu, requests.cpu]"), want: "{}"},
		{name: "a null is removed", has: "{limits: {cpu: null, memory: 1Gi}}", profiles: one("remove: [limits.cpu]"), template: true, want: "{limits: {memory: 1Gi}}"},
		{name: "a null in a profile is nothing", has: cpu1, profiles: one("override: {limits: {cpu: null}}")},
		{name: "a request that the server would put back", has: "{requests: {cpu: 1}, limits: {cpu: 1}}", profiles: one("remove: [requests.cpu]")},
		{name: "a GPU changes as a pair", has: "{requests: {a.io/gpu: 1}, limits: {a.io/gpu: 1}}", profiles: one("override: {requests: {a.io/gpu: 2}}"),
			want: "{requests: {a.io/gpu: '2'}, limits: {a.io/gpu: '2'}}"},
		{name: "a GPU goes as a pair", has: "{requests: {a.io/gpu: 1}, limits: {a.io/gpu: 1}}", profiles: one("remove: [limits.a.io/gpu]"), want: "{}"},
		{name: "huge pages alone", has: "{}", profiles: one("default: {limits: {hugepages-2Mi: 2Mi}}"),
			warning: `PodProfile shop/p leaves the hugepages-2Mi of container "app" as it is: huge pages need cpu or memory`},
		{name: "no quantity", has: "{limits: {cpu: lots}}", profiles: one("override: " + cpu1), warning: left + "what it has is not a quantity"},
		{name: "pod-level limit", has: "{}", podLevel: cpu1, profiles: one("default: " + cpu2), warning: left + "the containers would exceed the pod's own limit of 1"},
		{name: "roles", has: "{}", profiles: one("roles: [init, sidecar], default: " + cpu1)},

		{name: "annotation beats PodProfile", has: "{}", annotations: ask + "'limits.cpu=2'", profiles: one("override: " + cpu1), want: cpu2},
		{name: "ClusterPodProfile beats annotation", has: "{}", annotations: ask + "'limits.cpu=2'", profiles: []string{named("ClusterPodProfile", "c", "override: "+cpu1)}, want: cpu1},
		{name: "but not its default", has: "{}", annotations: ask + "'limits.cpu-'", profiles: []string{named("ClusterPodProfile", "c", "default: "+cpu1)}},
		{name: "the nearer default wins", has: "{}", profiles: append(one("default: "+cpu2), named("ClusterPodProfile", "z", "default: "+cpu1)), want: cpu2},
		{name: "the later name wins", has: "{}", profiles: append(one("default: "+cpu2), named("PodProfile", "a", "default: "+cpu1)), want: cpu2},
		{name: "priority beats name", has: "{}", profiles: append(one("default: "+cpu2), "PodProfile a {priority: 1, containers: [{name: a*, default: "+cpu1+"}]}"), want: cpu1},
		{name: "an exact name beats a glob", has: "{}", profiles: []string{"PodProfile p {containers: [{name: app, default: " + cpu1 + "}, {name: 'a??', default: " + cpu2 + "}]}"}, want: cpu1},

		{name: "annotation with spaces", has: "{requests: {cpu: 1}, limits: {cpu: 1}}", annotations: ask + "'requests.cpu = 50m, limits.cpu- ,'", want: "{requests: {cpu: 50m}}"},
		{name: "bad quantity", has: "{}", annotations: ask + "'requests.cpu=1,limits.memory=2gb'", warning: ignored + `"2gb" is not a quantity (did you mean 2G or 2Gi?)`},
		{name: "bad key", has: "{}", annotations: ask + "'cpu=1'", warning: ignored + `"cpu" is not requests.NAME or limits.NAME`},
		{name: "bad entry", has: "{}", annotations: ask + "'limits.cpu'", warning: ignored + `"limits.cpu" is not KEY=QUANTITY or KEY-`},
		{name: "repeated key", has: "{}", annotations: ask + "'limits.cpu=1,limits.cpu-'", warning: ignored + "limits.cpu is given twice"},
		{name: "bad pair", has: "{}", annotations: ask + "'requests.cpu=2,limits.cpu=1'", warning: ignored + "the request of 2 for cpu is above the limit of 1"},
		{name: "huge exponent", has: "{}", annotations: ask + "'limits.cpu=1e999999999'", warning: ignored + `"1e999999999" has an exponent past the limit of 99`},

		{name: "default beats a LimitRange's", has: "{requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 1, memory: 1Gi}}", annotations: limitRanger,
			profiles: one("default: {requests: {cpu: 50m}, limits: {memory: 2Gi}}"), want: "{requests: {cpu: 50m, memory: 1Gi}, limits: {cpu: 1, memory: 1Gi}}"},
		{name: "LimitRange maximum", has: cpu1, limitRange: "{type: Container, max: {cpu: 1}}", profiles: one("override: " + cpu2),
			warning: left + `LimitRange "bounds" sets a maximum of 1 per Container`},
		{name: "a maximum needs the limit", has: cpu1, limitRange: "{type: Pod, max: {cpu: 1}}", profiles: one("remove: [limits.cpu]"),
			warning: left + `LimitRange "bounds" sets a maximum of 1 per Pod`},
		{name: "LimitRange ratio", has: cpu1, limitRange: "{type: Container, maxLimitRequestRatio: {cpu: 2}}", profiles: one("override: {requests: {cpu: 499m}}"),
			warning: left + `LimitRange "bounds" sets a maximum ratio of limit to request of 2 per Container`},
	} {
		t.Run(c.name, func(t *testing.T) {
			pod := decode(t, fmt.Sprintf("metadata: {annotations: {%s}}\nspec:\n  containers: [{name: app, resources: %s}]\n  resources: %s", c.annotations, c.has, c.podLevel))
			var limitRange corev1.LimitRange
			if err := yaml.Unmarshal([]byte("{metadata: {name: bounds}, spec: {limits: ["+c.limitRange+"]}}"), &limitRange); err != nil {
				t.Fatal(err)
			}
			after, warning := apply(t, pod, read(t, c.profiles...), profile.Options{Template: c.template, LimitRanges: []*corev1.LimitRange{&limitRange}})
			got, want := any(after), any(pod)
			if c.want != "" {
				got, _ = fieldpath.Keys("spec", "containers").Index(0).Key("resources").Get(after)
				want = decode(t, c.want)
			}
			if diff := cmp.Diff(want, got) + cmp.Diff(c.warning, warning); diff != "" {
				t.Error(diff)
			}
		})
	}
}

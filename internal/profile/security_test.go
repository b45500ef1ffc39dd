package profile_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/profile"
)

func TestSecurityContextsOnlyTighten(t *testing.T) {
	each := func(fields string) string {
		return `PodProfile p {containers: [{name: "*", securityContext: {` + fields + `}}]}`
	}
	whole := func(fields string) string { return `PodProfile p {securityContext: {` + fields + `}}` }
	app := func(fields string) string { return `containers: [{name: app, securityContext: {` + fields + `}}]` }
	const leaves = "PodProfile shop/p leaves "
	for name, c := range map[string]struct{ profile, spec, want, warning string }{
		"what is there stays": {
			each("allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, readOnlyRootFilesystem: true"),
			app("runAsUser: 5, capabilities: {add: [NET_BIND_SERVICE], drop: [NET_RAW]}, readOnlyRootFilesystem: false"),
			app("runAsUser: 5, capabilities: {add: [NET_BIND_SERVICE], drop: [NET_RAW, ALL]}, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false"), "",
		},
		"a user is chosen where there is none": {each("runAsUser: 7, runAsNonRoot: true"), "containers: [{name: app}]", app("runAsUser: 7, runAsNonRoot: true"), ""},
		"the pod's user stays":                 {each("runAsUser: 7"), "securityContext: {runAsUser: 5}, " + app(""), "", ""},
		"a profile on the node stays":          {each("seccompProfile: {type: RuntimeDefault}"), "securityContext: {seccompProfile: {type: Localhost}}, " + app(""), "", ""},
		"Unconfined does not": {
			each("seccompProfile: {type: RuntimeDefault}"), app("seccompProfile: {type: Unconfined}"), app("seccompProfile: {type: RuntimeDefault}"), "",
		},
		"root would not start": {
			whole("runAsNonRoot: true"), app("runAsUser: 0"), "", leaves + "securityContext.runAsNonRoot as it is: a container runs as user 0, and would not start",
		},
		"root that opts out": {
			whole("runAsNonRoot: true"), app("runAsUser: 0, runAsNonRoot: false"), "securityContext: {runAsNonRoot: true}, " + app("runAsUser: 0, runAsNonRoot: false"), "",
		},
		"privileged": {
			each("allowPrivilegeEscalation: false"), app("privileged: true"), "", leaves + "containers[app].securityContext as it is: the container is privileged",
		},
		"SYS_ADMIN": {
			each("allowPrivilegeEscalation: false"), app("capabilities: {add: [CAP_SYS_ADMIN]}"), "",
			leaves + "containers[app].securityContext.allowPrivilegeEscalation as it is: the container adds the capability SYS_ADMIN",
		},
		"Windows": {each("runAsNonRoot: true, runAsUser: 7, capabilities: {drop: [ALL]}"), "os: {name: windows}, " + app(""), "os: {name: windows}, " + app("runAsNonRoot: true"), ""},
	} {
		if c.want == "" {
			c.want = c.spec
		}
		got, warning := apply(t, decode(t, "spec: {"+c.spec+"}"), read(t, c.profile), profile.Options{})
		if diff := cmp.Diff(decode(t, "spec: {"+c.want+"}")["spec"], got["spec"]); diff != "" || warning != c.warning {
			t.Errorf("%s: warned %q\n%s", name, warning, diff)
		}
	}
}

func TestClusterProfileMirrorsAndLabels(t *testing.T) {
	profiles := read(t,
		`ClusterPodProfile a {mirrors: [{from: "*", to: corp.example/any}], labels: {team: a, app: other}, annotations: {owner: me}, imagePullSecrets: [{name: corp}, {name: own}]}`,
		`ClusterPodProfile b {mirrors: [{from: docker.io, to: hub.example}], labels: {team: b}}`)
	got, warnings := apply(t, decode(t, `
metadata: {labels: {app: web}}
spec: {imagePullSecrets: [{name: own}], initContainers: [{name: setup, image: quay.io/a/b:1}], containers: [{name: app, image: nginx:1}]}`), profiles, profile.Options{})
	want := decode(t, `
metadata: {labels: {app: web, team: b}, annotations: {owner: me}}
spec:
  imagePullSecrets: [{name: own}, {name: corp}]
  initContainers: [{name: setup, image: corp.example/any/a/b:1}]
  containers: [{name: app, image: hub.example/library/nginx:1}]`)
	if diff := cmp.Diff(want, fieldpath.Keys("metadata", "annotations", v1alpha1.ChangesAnnotation).Delete(got)); diff != "" {
		t.Error(diff)
	}
	if !strings.HasPrefix(warnings, "ClusterPodProfile a leaves metadata.labels.app as it is: the pod already has another value") {
		t.Errorf("warned %q", warnings)
	}
}

func TestInvalidClusterFields(t *testing.T) {
	for spec, want := range map[string]string{
		`{mirrors: [{from: docker.io, to: "https://corp.example"}]}`:  `spec.mirrors[0] is invalid: "https://corp.example" is not a registry's host with an optional path`,
		`{mirrors: [{from: bitnami, to: corp.example}]}`:              `spec.mirrors[0] is invalid: "bitnami" is not a registry's host`,
		`{mirrors: [{from: a.io, to: b.io}, {from: a.io, to: c.io}]}`: "spec.mirrors[1] repeats the registry of an earlier entry",
		`{annotations: {resources.podtailor.dev/app: limits.cpu-}}`:   "is one of podtailor's own annotations",
	} {
		_, err := profile.Read(object(t, "{apiVersion: "+v1alpha1.APIVersion+", kind: ClusterPodProfile, metadata: {name: p}, spec: "+spec+"}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", spec, err, want)
		}
	}
}

package podsecurity

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/rules"
)

func TestViolationsNameEachField(t *testing.T) {
	const hardened = "securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}"
	const inherited = "securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"
	version, err := kube.ParseVersion(kube.EmbeddedVersion)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		level, spec string
		want        []string
	}{
		{"restricted", inherited + ", containers: [{name: a, " + hardened + "}]", nil},
		{"restricted", "containers: [{name: a}]", []string{
			"missing a securityContext.allowPrivilegeEscalation false", "missing a securityContext.capabilities.drop ALL",
			"missing a securityContext.runAsNonRoot true", "missing a securityContext.seccompProfile.type RuntimeDefault",
		}},
		{"restricted", inherited + ", containers: [{name: a, " + hardened + "}], initContainers: [{name: b, securityContext: {runAsUser: 0, allowPrivilegeEscalation: true, capabilities: {add: [CHOWN], drop: [KILL]}}}]", []string{
			"forbidden b securityContext.allowPrivilegeEscalation false", "forbidden b securityContext.capabilities.add",
			"missing b securityContext.capabilities.drop ALL", "forbidden b securityContext.runAsUser",
		}},
		{"restricted", "securityContext: {runAsNonRoot: false, seccompProfile: {type: Unconfined}}, volumes: [{name: ok, emptyDir: {}}, {name: share, nfs: {server: s, path: /}}], containers: [{name: a, " + hardened + "}]", []string{
			"forbidden spec.securityContext.runAsNonRoot true", "forbidden spec.securityContext.seccompProfile.type RuntimeDefault", "forbidden spec.volumes[share].nfs",
		}},
		{"restricted", "os: {name: windows}, containers: [{name: a}]", []string{"missing a securityContext.runAsNonRoot true"}},
		{"baseline", "hostPID: true, securityContext: {sysctls: [{name: kernel.msgmax, value: '1'}]}, containers: [{name: a}, {name: b, ports: [{containerPort: 1}, {containerPort: 2, hostPort: 2}], securityContext: {privileged: true}}]", []string{
			"forbidden spec.hostPID false", "forbidden spec.securityContext.sysctls[kernel.msgmax]", "forbidden b ports[1].hostPort", "forbidden b securityContext.privileged false",
		}},
	} {
		objects, err := manifest.Read("pod.yaml", []byte("{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {"+c.spec+"}}"))
		if err != nil {
			t.Fatal(err)
		}
		req := admit.Request{Namespace: request.UnknownNamespace("shop")}
		req.Namespace.Labels["pod-security.kubernetes.io/enforce"] = c.level
		req, _ = kube.NewServer(rules.New(), version).Decode(req, objects[0].Object, true)
		var got []string
		for _, f := range New(rules.New(), version).Validators[0].Validate(t.Context(), &req).Findings {
			for _, v := range f.Violations {
				got = append(got, strings.Join(strings.Fields(fmt.Sprintln(v.Reason, v.Container, v.Field, v.Bound)), " "))
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", c.spec, diff)
		}
	}
}

package e2e

import (
	"testing"

	"podtailor.dev/podtailor/internal/webhook/webhooktest"
)

// secureInjected has an injector, before or after podtailor's webhook, add a
// container that the restricted level refuses.
func (c webhookCluster) secureInjected(t *testing.T, order string) {
	namespace := order + "-restricted"
	newNamespace(t, c.Cluster, namespace)
	must(t, c.Apply(t.Context(), "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+", labels: {pod-security.kubernetes.io/enforce: restricted}}}"))
	webhooktest.AddOther(t, c.Cluster, namespace, namespace, injector)
	c.eventually(t, `containers "agent", "app" must set securityContext.allowPrivilegeEscalation=false`, func() string { return c.dryRun(t, namespace, plainPod) })
	must(t, c.Apply(t.Context(), namespace, webDeployment("")))
	c.eventually(t, "violates PodSecurity", func() string { return c.stuck(t, namespace) })

	must(t, c.Apply(t.Context(), namespace, profileText("PodProfile", "restricted", `{securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
containers: [{name: "*", securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}`)))
	for _, want := range []string{"2 pods: ", `"image":"agent"`} {
		c.eventually(t, want, func() string { return c.storedPods(t, namespace) })
	}
}

func (c webhookCluster) mirrorAndLabel(t *testing.T) {
	const namespace = "mirrored"
	newNamespace(t, c.Cluster, namespace)
	must(t, c.Apply(t.Context(), "", profileText("ClusterPodProfile", namespace, `{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: mirrored}},
mirrors: [{from: docker.io, to: corp.example/hub}], imagePullSecrets: [{name: corp}], labels: {corp.example/team: a}, annotations: {corp.example/owner: b}}`)))
	c.eventually(t, "corp.example/hub", func() string { return c.dryRun(t, namespace, plainPod) })
	must(t, c.Apply(t.Context(), namespace, webDeployment("own: kept")))
	for _, want := range []string{`"image":"corp.example/hub/library/app"`, `"imagePullSecrets":[{"name":"corp"}]`, `"corp.example/team":"a"`, `"corp.example/owner":"b","own":"kept"`} {
		c.eventually(t, want, func() string { return c.storedPods(t, namespace) })
	}
}

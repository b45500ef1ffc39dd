package webhooktest

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/test/cluster"
)

// AddOther registers somebody else's webhook for the pods of one namespace. It
// answers each with the same JSON patch, or none when that is empty. The API
// server calls configurations in the order of their names.
func AddOther(t testing.TB, c *cluster.Cluster, name, namespace, patch string) {
	t.Helper()
	add(t, c, name, namespace, func(*corev1.Pod) string { return patch })
}

// AddInjector registers a webhook, named as the namespace, that adds a container
// to each pod which lacks it.
func AddInjector(t testing.TB, c *cluster.Cluster, namespace, container string) {
	t.Helper()
	add(t, c, namespace, namespace, func(pod *corev1.Pod) string {
		if slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == container }) {
			return ""
		}
		return fmt.Sprintf(`[{"op": "add", "path": "/spec/containers/-", "value": {"name": %q, "image": "agent:1"}}]`, container)
	})
}

func add(t testing.TB, c *cluster.Cluster, name, namespace string, patchFor func(*corev1.Pod) string) {
	t.Helper()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		var pod corev1.Pod
		_ = json.Unmarshal(review.Request.Object.Raw, &pod) // the API server has encoded it
		patch := patchFor(&pod)
		review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		if patch != "" {
			review.Response.Patch, review.Response.PatchType = []byte(patch), new(admissionv1.PatchTypeJSONPatch)
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review) // the API server reports a failed call
	}))
	t.Cleanup(server.Close)
	bundle := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	check(t, c.Apply(t.Context(), "", fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %s}
webhooks:
- name: other.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: %q, caBundle: %s}
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}`, name, server.URL, bundle, namespace)))
}

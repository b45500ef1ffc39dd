package webhook

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kjson "sigs.k8s.io/json"

	"podtailor.dev/podtailor/internal/profile"
)

// Whatever is asked, the answer is an HTTP error or an admission, never a panic,
// and a patch makes of the pod what profile.Apply does.
func FuzzReview(f *testing.F) {
	f.Add([]byte(review))
	for _, pod := range []string{
		`null`, `{"spec": {"containers": [null, {"name": "a", "resources": null}], "tolerations": null}}`, `{"metadata": {"annotations": 1}, "spec": {}}`,
		`{"metadata": {"annotations": {"resources.podtailor.dev/a": "limits.cpu=1"}}, "spec": {"initContainers": [{"name": "a", "resources": {"limits": []}}]}}`,
	} {
		f.Add([]byte(reviewOf(pod)))
	}
	h, cluster := newHandler(f)
	f.Fuzz(func(t *testing.T, body []byte) {
		w := httptest.NewRecorder()
		h.ServeHTTP(w, httptest.NewRequest(http.MethodPost, Path, bytes.NewReader(body)))
		var asked, answer admissionv1.AdmissionReview
		readable := utiljson.Unmarshal(body, &asked) == nil && asked.Request != nil
		if !readable && w.Code == http.StatusBadRequest || len(body) > maxValues {
			return
		}
		if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || !answer.Response.Allowed || bytes.Contains(w.Body.Bytes(), []byte("has a bug")) {
			t.Fatalf("answered %d: %s", w.Code, w.Body)
		}
		// An API server never writes a key twice.
		if twice, err := kjson.UnmarshalStrict(body, new(any)); !readable || err != nil || twice != nil || answer.Response.Patch == nil {
			return
		}
		pod := patched(t, asked.Request.Object.Raw, nil)
		selected, _ := cluster.set.Select(pod, nil, cluster.Namespace(t.Context(), ""))
		want, _ := json.Marshal(profile.Apply(pod, selected, profile.Options{}).Pod) // it was decoded from JSON
		got, _ := json.Marshal(patched(t, asked.Request.Object.Raw, answer.Response.Patch))
		if diff := cmp.Diff(patched(t, want, nil), patched(t, got, nil)); diff != "" || answer.Response.UID != asked.Request.UID {
			t.Fatalf("answered %s:\n%s", w.Body, diff)
		}
	})
}

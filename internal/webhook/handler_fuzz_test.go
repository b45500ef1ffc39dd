package webhook

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"
)

// Whatever is asked, the answer is an HTTP error or an admission whose patch applies.
func FuzzReview(f *testing.F) {
	f.Add([]byte(review))
	const start = `{"request": {"operation": "CREATE", "resource": {"version": "v1", "resource": "pods"}, "object": `
	for _, pod := range []string{
		`null`, `{"spec": {"containers": [null, 1, {"name": "a", "resources": null}], "tolerations": null}}`,
		`{"metadata": {"annotations": {"resources.podtailor.dev/a": "limits.cpu=1"}}, "spec": {"initContainers": [{"name": "a", "resources": {"limits": []}}]}}`,
	} {
		f.Add([]byte(start + pod + "}}"))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		h, _ := newHandler(t)
		w := httptest.NewRecorder()
		h.ServeHTTP(w, httptest.NewRequest(http.MethodPost, Path, bytes.NewReader(body)))
		var asked, answer admissionv1.AdmissionReview
		if err := json.Unmarshal(body, &asked); err != nil || asked.Request == nil {
			if w.Code != http.StatusBadRequest {
				t.Fatalf("answered %d to no review", w.Code)
			}
			return
		}
		if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || !answer.Response.Allowed || answer.Response.UID != asked.Request.UID {
			t.Fatalf("answered %d: %s", w.Code, w.Body)
		}
		if answer.Response.Patch == nil {
			return
		}
		patch, err := jsonpatch.DecodePatch(answer.Response.Patch)
		if err == nil {
			_, err = patch.Apply(asked.Request.Object.Raw)
		}
		if err != nil {
			t.Fatalf("the patch %s does not apply: %v", answer.Response.Patch, err)
		}
	})
}

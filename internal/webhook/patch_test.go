package webhook

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/profile/profiletest"
	"podtailor.dev/podtailor/internal/result"
)

// The webhook reads only an excerpt, and check the whole pod. This holds them together.
func TestPatchGivesWhatApplyMakesOfTheWholePod(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		g := profiletest.New(rapid.Uint64().Draw(rt, "seed"))
		var profiles []*profile.Profile
		for i := range 1 + g.IntN(3) {
			content := g.Profile("shop", fmt.Sprint("p", i))
			if g.IntN(3) == 0 {
				content = fieldpath.Keys("spec", "ownerKinds").Set(content, []any{"Job"})
			}
			p, err := profile.Read(manifest.New(content, result.Origin{}))
			if err != nil {
				rt.Fatal(err)
			}
			profiles = append(profiles, p)
		}
		set, pod := profile.NewSet(profiles), g.Pod("shop", "pod")
		if g.IntN(2) == 0 {
			pod = fieldpath.Keys("metadata", "ownerReferences").Set(pod, []any{map[string]any{"kind": "Job", "controller": true}})
		}
		selected, _ := set.Select(pod, profile.OwnerKinds(pod), profile.Namespace{Name: "shop"})
		want := profile.Apply(pod, selected, profile.Options{}).Pod

		sent, _ := json.Marshal(pod) // it was generated as JSON
		h := NewHandler(&fakeCluster{set: set}, "podtailor-system", slog.New(slog.DiscardHandler))
		if got := patched(t, sent, call(t, h, reviewOf(string(sent))).Patch); !cmp.Equal(want, got) {
			rt.Fatal(cmp.Diff(want, got))
		}
	})
}

func reviewOf(pod string) string {
	return `{"kind": "AdmissionReview", "request": {"uid": "u1", "operation": "CREATE", "resource": {"version": "v1", "resource": "pods"},
"namespace": "shop", "object": ` + pod + "}}"
}

// patched applies a patch, which may be absent, as the API server does.
func patched(t *testing.T, object, patch []byte) (content map[string]any) {
	t.Helper()
	if patch != nil {
		decoded, err := jsonpatch.DecodePatch(patch)
		if err == nil {
			object, err = decoded.Apply(object)
		}
		if err != nil {
			t.Fatalf("the patch %s does not apply: %v", patch, err)
		}
	}
	if err := utiljson.Unmarshal(object, &content); err != nil {
		t.Fatal(err)
	}
	return content
}

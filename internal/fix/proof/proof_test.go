package proof_test

import (
	"context"
	"path/filepath"
	"testing"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/fixtest"
	"podtailor.dev/podtailor/internal/fix/proof"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/result"
)

func TestOnlyAChangeThatDoesWhatItPromisedStands(t *testing.T) {
	const quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {limits.memory: 1Gi}}}"
	limit := func(amount string) []edit.Edit {
		return []edit.Edit{{Container: "app", Path: fieldpath.Keys("resources", "limits", "memory"), Value: amount}}
	}
	// The pod is expected to get 64Mi.
	for written, want := range map[string]result.Verdict{"64Mi": result.Fits, "2Gi": result.Refused} {
		checker, files := fixtest.Checker(t, "{containers: [{name: app, image: app}]}", quota)
		before, err := checker.Run(t.Context(), files)
		if err != nil {
			t.Fatal(err)
		}
		pod, inputs := before.Pods[0], checker.Options().Inputs.Inputs
		answer, err := remedy.Run(t.Context(), pod, func(context.Context, *remedy.Search, *remedy.Attempt) []edit.Edit { return limit("64Mi") })
		if err != nil {
			t.Fatal(err)
		}
		job := &proof.Job{Parts: route.Parts(route.HoldersIn(before.Apps), pod, answer.Expected, limit(written)), Pod: pod, Expected: answer.Expected}
		router := route.New(files, route.Options{Out: filepath.Dir(inputs[0]), Scope: route.NewScope(files, inputs), Apps: before.Apps})
		prover := proof.Prover{Checker: checker, Router: router, Files: files, Before: before, Progress: func(string) {}}
		draft, after, err := prover.Settle(t.Context(), []*proof.Job{job})
		if err != nil {
			t.Fatal(err)
		}
		original, _ := files.Read(inputs[0])
		drafted, _ := draft.Files.Read(inputs[0])
		if stands := want == result.Fits; (job.Ways[0].Route != "") != stands || (string(drafted) != string(original)) != stands || after.Pods[0].Result.Verdict != want {
			t.Errorf("%s: route %q, verdict %s, and\n%s", written, job.Ways[0].Route, after.Pods[0].Result.Verdict, drafted)
		}
	}
}

package resize

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// InPlaceOfDefaults is the remedy that gives a container the user's sizes for a
// resource where it has a LimitRange's larger default, and a quota has no room for
// that. overflows are the capacity errors of the run.
func (o Options) InPlaceOfDefaults(overflows []result.Finding) remedy.Remedy {
	return func(_ context.Context, s *remedy.Search, at *remedy.Attempt) (edits []edit.Edit) {
		short := map[corev1.ResourceName]bool{}
		for _, f := range slices.Concat(at.Findings, overflows) {
			here := f.Stage == result.StageQuota || f.Namespace == s.Pod.Result.Namespace && f.Cluster == s.Pod.Result.Cluster
			for _, v := range f.Violations {
				if key, ok := quantity.KeyAt(v.Field); ok && here && v.Reason == result.OverQuota && f.Severity == result.Error {
					short[key.Resource] = true
				}
			}
		}
		for _, c := range at.Pod.Result.Containers {
			stated, admitted := o.Sizes.For(c.Name), size.Of(c.Resources)
			for _, key := range quantity.Keys(stated) {
				if n := stated[key]; short[key.Resource] && at.Pod.Defaulted(c, key) && n.Value.Cmp(admitted[key]) < 0 {
					n.Source += ", in place of a LimitRange's default"
					e := size.Edit(c.Name, key, admitted, n, false)
					e.Wanted = true
					edits = append(edits, e)
				}
			}
		}
		return edits
	}
}

package intree

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	api "k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"

	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// Each complaint of the plugin becomes a violation, with its resource and its bound.
func FuzzComplaints(f *testing.F) {
	f.Add("cpu", "100m", "1", "2", "50m", "1.5")
	f.Add("example.com/a.b", "1", "2Gi", "1500m", "", "")
	f.Add("memory", "", "", "2", "0", "1e3")
	f.Fuzz(func(t *testing.T, name, least, most, ratio, request, limit string) {
		if len(validation.IsQualifiedName(name)) > 0 {
			return
		}
		bounds := corev1.LimitRangeItem{
			Type: corev1.LimitTypeContainer, Min: listOf[corev1.ResourceName](name, least), Max: listOf[corev1.ResourceName](name, most),
			MaxLimitRequestRatio: listOf[corev1.ResourceName](name, ratio),
		}
		r := &limitRange{LimitRange: corev1.LimitRange{Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{bounds}}}}
		resources := api.ResourceRequirements{Requests: listOf[api.ResourceName](name, request), Limits: listOf[api.ResourceName](name, limit)}
		pod := &api.Pod{Spec: api.PodSpec{Containers: []api.Container{{Name: "app", Resources: resources}}}}
		err := limitranger.PodValidateLimitFunc(&r.LimitRange, pod)
		complaints, _ := errors.AsType[utilerrors.Aggregate](err)
		left := 0
		if complaints != nil {
			left = len(complaints.Errors())
		}
		missing := false
		for _, v := range r.violations(pod, err) {
			left, missing = left-1, missing || v.Reason == result.Missing
			bound := map[result.Reason]corev1.ResourceList{result.BelowMinimum: bounds.Min, result.AboveMaximum: bounds.Max, result.AboveRatio: bounds.MaxLimitRequestRatio}[v.Reason]
			want := bound[corev1.ResourceName(name)]
			if key, _ := quantity.KeyAt(v.Field); string(key.Resource) != name || v.Container != "app" || v.Reason != result.Missing && v.Bound != want.String() {
				t.Errorf("%v gives %+v", err, v)
			}
		}
		// Two complaints of one missing field are one violation.
		if left < 0 || left > 0 && !missing {
			t.Errorf("%v gives %+v", err, r.violations(pod, err))
		}
	})
}

func listOf[Name ~string](name, amount string) map[Name]resource.Quantity {
	q, err := quantity.Parse(amount)
	if err != nil || q.Sign() < 0 {
		return nil
	}
	return map[Name]resource.Quantity{Name(name): q}
}

package advice

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// qosLost is for a pod whose own containers the user has made Guaranteed, and
// that is Burstable for those that someone else adds.
func qosLost(pod *check.Pod) {
	r := &pod.Result
	if r.QOS != corev1.PodQOSBurstable || pod.Admitted.Pod.Spec.Resources != nil {
		return
	}
	f := result.Finding{Hint: askFix + "makes the added requests equal their limits"}
	intended := false
	for _, c := range r.Containers {
		unequal := unequalKeys(c)
		if c.AddedBy == "" && len(unequal) > 0 {
			return
		}
		switch own := sizedByUser(pod, c); {
		case len(unequal) == 0:
			intended = intended || own && c.Role == result.Regular
		case own:
			return
		default:
			f.Violations = append(f.Violations, unequal...)
		}
	}
	if intended && len(f.Violations) > 0 {
		f.Message = "the pod is Burstable, where it would be Guaranteed without the added " + containers(result.ContainersOf(f.Violations))
		give(pod, QOSLost, f)
	}
}

// unequalKeys lists what keeps a container from being Guaranteed.
func unequalKeys(c result.Container) (violations []result.Violation) {
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		switch request, limit := c.Resources.Requests[name], c.Resources.Limits[name]; {
		case limit.IsZero():
			violations = append(violations, result.Violation{Reason: result.Missing, Container: c.Name, Field: quantity.Limit(name).Field()})
		case !request.Equal(limit):
			violations = append(violations, result.Violation{Reason: result.BelowMinimum, Container: c.Name, Field: quantity.Request(name).Field(), Bound: limit.String()})
		}
	}
	return violations
}

// sizedByUser is false for what is injected, and for an operator's or a
// LimitRange's defaults.
func sizedByUser(pod *check.Pod, c result.Container) bool {
	for _, list := range []string{"containers", "initContainers"} {
		value, _ := fieldpath.Keys("spec", list).Named(c.Name).Key("resources").Get(pod.Template())
		if written, _ := value.(map[string]any); len(written) > 0 {
			if pod.Spawned == nil {
				return true
			}
			defaults := pod.Spawned.Settings.Defaults(c.Name)
			return !equality.Semantic.DeepDerivative(defaults, c.Resources) || len(defaults.Requests)+len(defaults.Limits) == 0
		}
	}
	return false
}

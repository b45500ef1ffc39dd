package advice

import (
	"fmt"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// hpaWithoutRequests follows the autoscaler's controller, which gives up on a
// metric at the first container that lacks the request.
func hpaWithoutRequests(pod *check.Pod) {
	r := &pod.Result
	if r.Count.Max != nil && *r.Count.Max == r.Count.Min {
		return
	}
	for _, t := range pod.Targets() {
		if whole := pod.Admitted.Pod.Spec.Resources; whole != nil && t.Container == "" && len(whole.Requests) > 0 {
			continue
		}
		f := result.Finding{Origin: t.Autoscaler.Origin, Hint: askFix + "adds the request"}
		for _, c := range r.Containers {
			if _, requested := c.Resources.Requests[t.Resource]; !requested && t.Covers(c) {
				f.Violations = append(f.Violations, result.Violation{Reason: result.Missing, Container: c.Name, Field: quantity.Request(t.Resource).Field()})
			}
		}
		if len(f.Violations) > 0 {
			f.Message = fmt.Sprintf("%s never scales on its %s utilization target, because there is no %s request for %s",
				t.Autoscaler.Ref(), t.Resource, t.Resource, containers(result.ContainersOf(f.Violations)))
			give(pod, HPAWithoutRequests, f)
		}
	}
}

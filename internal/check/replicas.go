package check

import (
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/admit"
)

// placeReplicas says whether the pod's fewest replicas can run beside each other. A
// rule that selects one shard is asked only about the replicas of that shard.
func (p *Pod) placeReplicas() admit.Outcome {
	scheduler, req, n := p.Cluster.Scheduler, p.Admitted.Request, p.Result.Count.Min
	if p.Spawned != nil && p.Spawned.Shard.Label != "" && p.Spawned.Shard.Size < n {
		if within := scheduler.Replicas(&req, p.Spawned.Shard.Size); len(within.Findings) > 0 {
			return within
		}
		req.Pod = req.Pod.DeepCopy()
		req.Pod.Labels = labels.Merge(req.Pod.Labels, labels.Set{p.Spawned.Shard.Label: "(another)"})
	}
	return scheduler.Replicas(&req, n)
}

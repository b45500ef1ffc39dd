package check

import (
	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Existing is what the cluster holds before the inputs are applied.
func (cl *Cluster) Existing() *rules.Set { return cl.given }

// Targets lists the utilization targets of the autoscalers that scale the pod.
func (p *Pod) Targets() []predict.Target {
	// An operator's helper pods are not what its custom resource scales.
	if p.Spawned != nil && p.Result.Name != p.Result.Owner.Name {
		return nil
	}
	return p.Cluster.targets[p.Result.Owner.Unversioned()]
}

// addRollouts reports the Deployments among the pods whose rollout can never start.
func (cl *Cluster) addRollouts(run *Run, pods []*Pod) {
	demands, byOwner := make([]quota.Demand, len(pods)), map[result.Ref]*Pod{}
	for i, pod := range pods {
		demands[i], byOwner[pod.Result.Owner] = pod.demand, pod
	}
	for _, f := range cl.quotas.Rollouts(demands) {
		if pod := byOwner[f.Object]; pod != nil {
			run.addFindings(pod.App.Name, cl.Name, locate(pod.App, pod.Owner, []result.Finding{f}))
		}
	}
}

package check

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
)

// Schedule gives the scheduler's findings on the pod as a real server has it.
func (p *Pod) Schedule(ctx context.Context, stored *corev1.Pod) []result.Finding {
	req := p.Admitted.Request
	req.Pod = stored
	return p.Cluster.Scheduler.Validate(ctx, &req).Findings
}

// Awaits reports whether an object is yet to be applied, with the inputs or the rules.
func (p *Pod) Awaits(group, kind, namespace, name string) bool {
	o := p.Cluster.Rules.Get(group, kind, namespace, name)
	return o != nil && o.Origin != result.InCluster
}

// HoldsQuota reports whether a running copy of the inputs is known to use quota
// in the pod's namespace.
func (p *Pod) HoldsQuota() bool { return p.Cluster.quotas.HeldByInputs(p.Result.Namespace) }

// UnknownWebhooks gives what was said of the pod about webhooks that podtailor cannot run.
func (p *Pod) UnknownWebhooks() admit.Outcome {
	return p.Cluster.unevaluated.Webhooks(&p.Admitted.Request)
}

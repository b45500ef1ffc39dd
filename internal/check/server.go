package check

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/profiles"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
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

// MeetsUnknownWebhook reports whether such a webhook selects the pod.
func (p *Pod) MeetsUnknownWebhook() bool {
	said := p.UnknownWebhooks()
	return len(said.Assumptions)+len(said.Findings) > 0
}

// LacksWebhook reports whether the pod's cluster is known not to run podtailor's webhook.
func (p *Pod) LacksWebhook() bool { return profiles.Absent(p.Cluster.Rules) }

// KubeVersion is the version that the pod was judged for.
func (p *Pod) KubeVersion() string { return p.Cluster.checker.options.Inputs.KubeVersion }

// AwaitsAny is Awaits for any object of a kind.
func (p *Pod) AwaitsAny(group, kind string) bool {
	return slices.ContainsFunc(p.Cluster.Rules.OfKind(group, kind), func(o *manifest.Object) bool { return o.Origin != result.InCluster })
}

// AwaitsChange reports whether a profile or policy that is yet to be applied may
// have changed the pod.
func (p *Pod) AwaitsChange() bool {
	return slices.ContainsFunc(p.Result.Changes, func(c result.Change) bool {
		return c.Mutator.Stage.IsPolicy() && c.Mutator.Origin != result.InCluster ||
			c.Mutator.Stage == result.StageProfile && (p.AwaitsAny(v1alpha1.Group, v1alpha1.PodProfileKind) || p.AwaitsAny(v1alpha1.Group, v1alpha1.ClusterPodProfileKind))
	})
}

// Claim is a volume claim that a pod needs.
type Claim struct {
	Name string
	// Claim is what the inputs or a controller will create, if anything.
	Claim *corev1.PersistentVolumeClaim
}

// Claims lists the claims of the pod's first replica.
func (p *Pod) Claims() []Claim {
	var claims []Claim
	for _, claim := range p.demand.Claims {
		claims = append(claims, Claim{claim.Name, claim.PersistentVolumeClaim})
	}
	for _, volume := range p.Admitted.Pod.Spec.Volumes {
		named := volume.PersistentVolumeClaim
		if named == nil || slices.ContainsFunc(claims, func(c Claim) bool { return c.Name == named.ClaimName }) {
			continue
		}
		claims = append(claims, Claim{Name: named.ClaimName})
	}
	return claims
}

// Deployed is an object of the inputs as it reaches the API server.
type Deployed struct {
	Object       *manifest.Object
	App, Cluster string
	Hook         bool
	// Pods are those that the object causes.
	Pods []*Pod
}

// Deployed lists the objects of a run, after post-rendering and without Helm's tests.
func (r *Run) Deployed() []Deployed {
	pods := map[*manifest.Object][]*Pod{}
	for _, pod := range r.Pods {
		pods[pod.Owner] = append(pods[pod.Owner], pod)
	}
	deployed := map[*source.App]bool{}
	for _, app := range r.Apps {
		deployed[app] = app.NotDeployed == ""
	}
	var all []Deployed
	for _, cl := range r.clusters {
		for _, in := range cl.withoutOffspring() {
			hook, isTest := in.app.Hook(in.object)
			// The run has reported an object that cannot be post-rendered.
			if object, err := cl.postRender.Object(in.object, in.app.Namespace); err == nil && !isTest && deployed[in.app] {
				all = append(all, Deployed{object, in.app.Name, cl.Name, hook != "", pods[in.object]})
			}
		}
	}
	return all
}

// Rules returns the rules that every cluster has.
func (c *Checker) Rules() *rules.Set { return c.rules }

// WithoutProfiles judges the pod as if podtailor's webhook did not answer.
func (p *Pod) WithoutProfiles(ctx context.Context) (*Pod, error) {
	pod, cl := *p, *p.Cluster
	pod.Cluster, cl.Chain = &cl, cl.withoutProfiles
	return pod.Try(ctx, Trial{Template: p.Template(), Late: func(pod map[string]any) map[string]any { return pod }})
}

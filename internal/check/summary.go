package check

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/kubernetes/pkg/apis/core/v1/helper/qos"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
)

// summarize fills in the pod's result from what admission said of it and of its
// ancestors. deployed is the owner after post-rendering.
func (p *Pod) summarize(deployed *manifest.Object) {
	cl, r := p.Cluster, &p.Result
	r.Namespace, r.Owner, r.Origin = p.Admitted.Namespace.Name, p.Owner.Ref(), p.Owner.Origin
	r.App, r.Cluster = p.App.Name, cl.Name
	r.QOS = qos.ComputePodQOS(p.Admitted.Pod)

	if deployed != p.Owner {
		change := result.Change{By: "the post-renderer"}
		for _, path := range fieldpath.Changed(p.Owner.Object, deployed.Object) {
			change.Fields = append(change.Fields, path.String())
		}
		r.Changes = append(r.Changes, change)
	}
	addedBy := map[string]string{}
	var gaps []result.Gap
	assumptions := slices.Concat(cl.checker.assumptions, cl.assumptions, p.App.Assumptions, p.claims.Assumptions)
	if p.Spawned != nil {
		maps.Copy(addedBy, p.Spawned.AddedBy)
		assumptions = append(assumptions, p.Spawned.Assumptions...)
		gaps = slices.Clone(p.Spawned.Gaps)
	}
	for _, a := range slices.Concat(p.ancestors, p.workloads, []*admit.Admitted{p.Admitted}) {
		maps.Copy(addedBy, a.AddedBy)
		r.Changes = append(r.Changes, a.Changes...)
		assumptions = append(assumptions, a.Assumptions...)
		gaps = append(gaps, a.Gaps...)
	}
	r.Gaps = result.Distinct(gaps)
	switch {
	case !cl.hasRules:
		assumptions = append(assumptions, cl.noRules())
	case !p.Admitted.Namespace.Known:
		assumptions = append(assumptions, fmt.Sprintf("namespace %q is not among the rules, and is assumed to exist with no Pod Security level", r.Namespace))
	}

	r.Containers = []result.Container{}
	for c, role := range result.Containers(&p.Admitted.Pod.Spec) {
		r.Containers = append(r.Containers, result.Container{Name: c.Name, Role: role, AddedBy: addedBy[c.Name], Resources: c.Resources})
	}
	for i, c := range r.Containers {
		r.Containers[i].Setting = p.Settings(c.Name).Describe(c.Name, settings.Resources)
	}

	r.Findings, r.Assumptions = p.findings(), assumptions
	if !p.demand.Transient {
		together := p.placeReplicas()
		r.Findings, r.Assumptions = append(r.Findings, together.Findings...), append(r.Assumptions, together.Assumptions...)
	}
	p.Settle()

	p.demand.Pod, p.demand.Count = &p.Admitted.Request, r.Count
	for _, a := range slices.Concat(p.ancestors, p.workloads) {
		p.demand.Owners = append(p.demand.Owners, &a.Request)
	}
}

// Settle derives the verdict from the findings and from what the user asked for.
func (p *Pod) Settle() {
	r := &p.Result
	r.Findings, r.Assumptions = p.Cluster.checker.assumePass(locate(p.App, p.Owner, r.Findings), r.Assumptions)
	for i := range r.Findings {
		if f := &r.Findings[i]; p.optional && f.Severity != result.Warning {
			f.OnlyInTests = f.Severity == result.Error
			f.Severity, f.Hint = result.Warning, "only `helm test` makes this pod; --tests counts it as any other"
		}
	}
	r.Verdict = result.VerdictOf(r.Findings)
}

// Settings returns what the catalogue knows of a container's settings: those of
// the injector that added it, else of the operator that makes the pod.
func (p *Pod) Settings(container string) settings.Settings {
	if by := p.Admitted.AddedBy[container]; by != "" {
		return p.Cluster.Catalogue.InjectedSettings(by, p.Admitted.Received[by])
	}
	if p.Spawned != nil {
		return p.Spawned.Settings
	}
	return settings.Settings{}
}

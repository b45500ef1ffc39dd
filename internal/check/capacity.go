package check

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// doubtCapacity makes an exceeded quota undecided if it is only exceeded with sizes that are placeholders.
func (cl *Cluster) doubtCapacity(f result.Finding, pods []*Pod) result.Finding {
	if f.Severity != result.Error {
		return f
	}
	var known []*Pod
	var cause fieldpath.Path
	for _, pod := range pods {
		if pod.Result.Namespace != f.Namespace {
			continue
		}
		if at := pod.unknownSize(f.Path); at != nil {
			cause = at
		} else {
			known = append(known, pod)
		}
	}
	if cause == nil {
		return f
	}
	if _, findings := cl.Capacity(known); slices.ContainsFunc(findings, func(g result.Finding) bool { return idOf(f).refuses(g) && g.Path == f.Path }) {
		return f
	}
	f.Severity, f.Hint = result.Undecided, "it may say: "+f.Message
	f.Message = fmt.Sprintf("whether quota %s/%s has enough %s depends on %s, which podtailor does not know", f.Namespace, f.Rule, f.Path, cause)
	return f
}

// unknownSize returns a placeholder in the pod that a quota counts under a name, or nil.
func (p *Pod) unknownSize(name string) fieldpath.Path {
	unknown := p.Admitted.Unknown
	if p.Spawned != nil {
		unknown = slices.Concat(p.Spawned.Unknown, unknown)
	}
	for _, at := range unknown {
		// A container that is not predicted adds nothing to the sum.
		container, within, field := inContainer(at)
		if field == format.OnReplicas || quantity.InQuota(name).Path().HasPrefix(within) && slices.ContainsFunc(p.Result.Containers, func(c result.Container) bool { return c.Name == container }) {
			return at
		}
	}
	return nil
}

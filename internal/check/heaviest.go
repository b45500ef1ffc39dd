package check

import (
	"cmp"
	"slices"

	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// maxShares is how many containers a capacity error names.
const maxShares = 3

// heaviest lists the containers that take the most of what a capacity error is about.
func heaviest(f result.Finding, pods []*Pod) []result.Share {
	key, isSize := quantity.KeyAt(f.Violations[0].Field)
	if !isSize || f.Severity != result.Error {
		return nil
	}
	type weighed struct {
		result.Share
		total float64
	}
	var all []weighed
	for _, pod := range pods {
		if pod.Result.Namespace != f.Namespace {
			continue
		}
		// A quota's scopes may leave the pod out, and a Job is no part of the minimum.
		uses, _ := Capacity(pod)
		if !slices.ContainsFunc(uses, func(use result.QuotaUse) bool { return use.Name == f.Rule && use.Resource == f.Path && use.Min != "0" }) {
			continue
		}
		for _, c := range pod.Result.Containers {
			value, _ := c.Path().Join(key.Path()).Get(pod.Admitted.Object.Object)
			// An init container has ended when the others start.
			if each, err := quantity.Parse(value); err == nil && c.Role != result.Init {
				share := result.Share{Pod: pod.Result.Name, Container: c.Name, Replicas: pod.Result.Count.Min, Each: each.String(), Defaulted: pod.Defaulted(c, key)}
				all = append(all, weighed{share, each.AsApproximateFloat64() * float64(share.Replicas)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b weighed) int { return cmp.Compare(b.total, a.total) })
	var shares []result.Share
	for _, w := range all[:min(len(all), maxShares)] {
		shares = append(shares, w.Share)
	}
	return shares
}

// Defaulted reports whether a container has a request or limit from a LimitRange.
func (p *Pod) Defaulted(c result.Container, key quantity.Key) bool {
	return slices.ContainsFunc(p.Result.Changes, func(change result.Change) bool {
		return change.Mutator.Stage == result.StageLimitRange && slices.Contains(change.Fields, c.Path().Join(key.Path()).String())
	})
}

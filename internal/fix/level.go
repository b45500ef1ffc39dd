package fix

import (
	"context"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/result"
)

// chooseLevels searches again for each pod whose security context does not all go
// into settings, with the fields that containers inherit at the other level, and
// keeps the answer that leaves less to a patch or a profile. It returns the pods
// for which that is the other level.
func chooseLevels(ctx context.Context, router *route.Router, holders route.Holders, pods []*check.Pod, found answers, aim aim) (map[*check.Pod]bool, error) {
	pods = slices.DeleteFunc(slices.Clone(pods), func(pod *check.Pod) bool { return !slices.ContainsFunc(found[pod].Edits, remedy.IsInherited) })
	missed, err := withoutSetting(ctx, router, holders, pods, found)
	if err != nil || len(missed) == 0 {
		return nil, err
	}
	aim.security.OtherLevel = true
	others, err := searchAll(ctx, slices.DeleteFunc(slices.Clone(pods), func(pod *check.Pod) bool { return missed[pod] == 0 }), aim)
	if err != nil {
		return nil, err
	}
	// Pods may share a value, so all are drafted together.
	mixed := maps.Clone(found)
	maps.Copy(mixed, others)
	missedThen, err := withoutSetting(ctx, router, holders, pods, mixed)
	chosen := map[*check.Pod]bool{}
	for pod, other := range others {
		if missedThen[pod] < missed[pod] && other.Left().Within(found[pod].Left()) {
			found[pod], chosen[pod] = other, true
		}
	}
	return chosen, err
}

// withoutSetting counts the edits of each pod that no setting would take.
func withoutSetting(ctx context.Context, router *route.Router, holders route.Holders, pods []*check.Pod, found answers) (map[*check.Pod]int, error) {
	var parts []*route.Part
	for _, pod := range pods {
		parts = append(parts, route.Parts(holders, pod, found[pod].Expected, found[pod].Edits)...)
	}
	draft, err := router.Draft(ctx, parts)
	if err != nil {
		return nil, err
	}
	missed := map[*check.Pod]int{}
	for _, part := range parts {
		if !slices.Contains([]result.Route{result.RouteValue, result.RouteField, result.RouteAnnotation}, draft.Ways[part].Route) {
			missed[part.Pod] += len(part.Edits)
		}
	}
	return missed, nil
}

package remedy

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/edit"
)

// someUser is the user that distroless images call nonroot.
const someUser int64 = 65532

// maxIDs bounds how many of a policy's numbers are tried as a user or a group.
const maxIDs = 12

var capability = regexp.MustCompile(`^([A-Z]+(_[A-Z]+)+|CHOWN|FOWNER|FSETID|KILL|MKNOD|SET[A-Z]+)$`)

// withPolicyValues adds to the edits what only a policy can say: the users and
// groups that it allows, and a capability that it wants dropped by name.
func (sec Security) withPolicyValues(ctx context.Context, s *Search, at *Attempt, edits []edit.Edit) []edit.Edit {
	best := s.Try(ctx, at, edits...)
	consider := func(more []edit.Edit) {
		tried := append(slices.DeleteFunc(slices.Clone(edits), func(e edit.Edit) bool { return slices.ContainsFunc(more, e.SameField) }), more...)
		if a := s.Try(ctx, at, tried...); a.Left.Fewer(best.Left) {
			edits, best = tried, a
		}
	}
	for _, f := range byPolicy(best.Refusals("securityContext")) {
		rule := s.Pod.RuleBehind(f)
		fields := slices.DeleteFunc([]string{"runAsUser", "runAsGroup", "fsGroup", "supplementalGroups"}, func(field string) bool {
			return !rule.Own.Names(field) && !rule.Shared.Names(field)
		})
		if slices.Contains(fields, "runAsUser") {
			consider(sec.imageUsers(ctx, at.Pod))
		}
		for _, id := range idsIn(rule.Own) {
			// One message may stand for several fields, or each may have its own.
			for _, field := range fields {
				consider(withID(best.Pod, id, field))
			}
			consider(withID(best.Pod, id, fields...))
		}
		for _, name := range slices.DeleteFunc(rule.Own.Strings(), func(word string) bool { return !capability.MatchString(word) }) {
			var drops []edit.Edit
			for _, c := range contextsOf(at.Pod, "") {
				if !c.adds(strings.TrimPrefix(name, "CAP_")) {
					drops = append(drops, c.dropping(name))
				}
			}
			consider(drops)
		}
	}
	return edits
}

// idsIn lists the numbers to try. A bound may itself be out of bounds.
func idsIn(policy admit.Terms) []int64 {
	ids := []int64{someUser}
	for _, q := range policy.Quantities(false) {
		if n, whole := q.AsInt64(); whole && n < math.MaxInt32 && len(ids) < maxIDs {
			ids = append(ids, n, n+1)
		}
	}
	return ids
}

// withID gives a number to each of the fields that is not set, at each level that has it.
func withID(pod *check.Pod, id int64, fields ...string) (edits []edit.Edit) {
	for _, field := range fields {
		levels := []securityContext{{pod: pod}}
		if strings.HasPrefix(field, "runAs") {
			levels = append(levels, contextsOf(pod, "")...)
		}
		for _, c := range levels {
			if c.effective(field) == nil {
				edits = append(edits, chosen(c, field, id))
			}
		}
	}
	return edits
}

func chosen(c securityContext, field string, id int64) edit.Edit {
	e := c.set(field, id)
	if field == "supplementalGroups" {
		e.Value = []any{id}
	}
	e.Source, e.Guess, e.Comment = "a guess", true, "podtailor: a guess"
	e.Risk = "a user or group that podtailor chose may not be able to use the container's files"
	return e
}

// imageUsers spells out the user of each container whose image has a fit one.
func (sec Security) imageUsers(ctx context.Context, pod *check.Pod) (edits []edit.Edit) {
	for _, c := range contextsOf(pod, "") {
		if user, _ := sec.UserOf(ctx, c.spec().Image); user.NonRoot() && c.effective("runAsUser") == nil {
			name, _, _ := strings.Cut(string(user), ":")
			id, _ := strconv.ParseInt(name, 10, 64) // NonRoot has read it
			e := c.set("runAsUser", id)
			e.Source = "the image's own user"
			edits = append(edits, e)
		}
	}
	return edits
}

package scheduler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// reasonsShown bounds a message, however many kinds of node there are.
const reasonsShown = 4

// rank orders reasons by how likely they are the one to act on.
type rank int

const (
	selectedButTainted rank = iota
	tooSmall
	other
	tainted
	notSelected
)

// reason is one obstacle, with the targets that it applies to.
type reason struct {
	rank   rank
	text   string
	nodes  int
	pools  []string
	origin result.Origin
	// short is set for a lack of resources, with the most that any node has.
	short  *shortage
	taints []corev1.Taint
}

func unschedulable(c *candidate, headline string, failed []attempt) admit.Outcome {
	reasons := group(c, failed)
	var parts []string
	for _, r := range reasons[:min(len(reasons), reasonsShown)] {
		parts = append(parts, r.describe(c))
	}
	if more := len(reasons) - reasonsShown; more > 0 {
		parts = append(parts, "and "+count(more, "more reason"))
	}
	finding := result.Finding{
		Stage: result.StageScheduler, Severity: result.Error,
		Message: headline + ": " + strings.Join(parts, "; "), Origin: reasons[0].origin,
	}
	for _, r := range reasons {
		finding.Violations = append(finding.Violations, r.violations(c)...)
	}
	finding.Violations = result.Distinct(finding.Violations)
	if ways := blockingTaints(c, failed); len(ways) > 0 {
		finding.Hint = "the pod would be scheduled if it tolerated " + describeTaints(ways[0])
	}
	return admit.Outcome{Findings: []result.Finding{finding}}
}

func group(c *candidate, failed []attempt) []*reason {
	byText := map[string]*reason{}
	add := func(a attempt, rank rank, text string) *reason {
		r := byText[text]
		if r == nil {
			r = &reason{rank: rank, text: text, origin: a.origin}
			byText[text] = r
		}
		if a.pool == "" {
			r.nodes++
		} else {
			r.pools = append(r.pools, a.pool)
		}
		return r
	}
	taintRank := tainted
	if c.selects() {
		taintRank = selectedButTainted
	}
	for _, a := range failed {
		if a.unselected != "" {
			add(a, notSelected, a.unselected)
		}
		if len(a.taints) > 0 {
			add(a, taintRank, "had untolerated taint "+describeTaints(a.taints)).taints = a.taints
		}
		for _, s := range a.short {
			if r := add(a, tooSmall, "had insufficient "+string(s.name)); r.short == nil || s.has.Cmp(r.short.has) > 0 {
				r.short = &s
			}
		}
		for _, text := range slices.Compact(a.others) {
			add(a, other, text)
		}
	}
	return slices.SortedFunc(maps.Values(byText), func(a, b *reason) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.nodes+len(b.pools), a.nodes+len(a.pools)), cmp.Compare(a.text, b.text))
	})
}

func (r *reason) violations(c *candidate) []result.Violation {
	switch {
	case r.short != nil:
		requested := c.requests[r.short.name]
		return []result.Violation{{Reason: result.AboveMaximum, Field: quantity.Request(r.short.name).Field(), Bound: r.short.has.String(), Actual: requested.String()}}
	case r.rank == notSelected && r.text == c.affinity:
		return []result.Violation{{Reason: result.NoNode, Field: "spec.affinity", Actual: strings.TrimPrefix(r.text, unmetAffinity)}}
	case r.rank == notSelected:
		return []result.Violation{{Reason: result.NoNode, Field: "spec.nodeSelector", Actual: strings.TrimPrefix(r.text, unmetSelector)}}
	case r.rank == other:
		return []result.Violation{{Reason: result.NoNode}}
	}
	var found []result.Violation
	for _, taint := range r.taints {
		found = append(found, result.Violation{Reason: result.Untolerated, Field: "spec.tolerations", Bound: taint.ToString()})
	}
	return found
}

func (r *reason) describe(c *candidate) string {
	var subjects []string
	if r.nodes > 0 {
		subjects = append(subjects, count(r.nodes, "node"))
	}
	if len(r.pools) == 1 {
		subjects = append(subjects, "NodePool "+r.pools[0])
	} else if len(r.pools) > 1 {
		subjects = append(subjects, count(len(r.pools), "NodePool"))
	}
	subject := strings.Join(subjects, " and ")
	switch {
	case r.rank == selectedButTainted:
		return fmt.Sprintf("%s that the pod selects %s", subject, r.text)
	case r.short != nil:
		requested := c.requests[r.short.name]
		if r.short.name == corev1.ResourcePods {
			requested = *resource.NewQuantity(1, resource.DecimalSI)
		}
		return fmt.Sprintf("%s %s (%s requested, at most %s allocatable)", subject, r.text, &requested, &r.short.has)
	}
	return subject + " " + r.text
}

func (s *Scheduler) noneAvailable() string {
	var parts []string
	if len(s.nodes) > 0 {
		parts = append(parts, fmt.Sprintf("0/%d nodes", len(s.nodes)))
	}
	if len(s.pools) > 0 {
		parts = append(parts, fmt.Sprintf("0/%d NodePools", len(s.pools)))
	}
	return strings.Join(parts, " and ") + " are available"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func describeTerms(terms []corev1.NodeSelectorTerm) string {
	alternatives := make([]string, len(terms))
	for i, term := range terms {
		var parts []string
		for _, r := range slices.Concat(term.MatchExpressions, term.MatchFields) {
			part := r.Key + " " + string(r.Operator)
			if len(r.Values) > 0 {
				part += " [" + strings.Join(r.Values, ", ") + "]"
			}
			parts = append(parts, part)
		}
		alternatives[i] = cmp.Or(strings.Join(parts, " and "), "(an empty term)")
	}
	return strings.Join(alternatives, ", or ")
}

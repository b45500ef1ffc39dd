// Package cure finds the refusals that an undecided mutation could cure. Such a
// mutation is not applied, so a later rule may refuse a pod that the cluster
// would have repaired. It may import mention, rules and the leaf packages.
//
// What the mutation would write is often not known, so nothing is run again. A
// rule cannot read or write a field without naming it: a refusal is in doubt
// when its rule and the mutation name one and the same field of a pod.
package cure

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/admit/mention"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Policies knows which fields the policies of one cluster name. It is safe for
// concurrent use.
type Policies struct {
	byName func() map[ruleName][]policy
}

type ruleName struct {
	stage result.Stage
	name  string
}

// New reads the policies on first use. A mutation named in assumed is taken to
// change nothing.
func New(set *rules.Set, assumed []string) *Policies {
	return &Policies{byName: sync.OnceValue(func() map[ruleName][]policy {
		byName := map[ruleName][]policy{}
		templates := map[string]*manifest.Object{}
		for _, o := range set.OfKind("templates.gatekeeper.sh", "ConstraintTemplate") {
			templates[o.GetName()] = o
		}
		for _, o := range set.All() {
			if stage := stageOf(o); stage != "" {
				p := readPolicy(o, templates[strings.ToLower(o.GetKind())])
				if slices.Contains(assumed, o.GetName()) {
					p.writes = nil
				}
				name := ruleName{stage, o.GetName()}
				byName[name] = append(byName[name], p)
			}
		}
		return byName
	})}
}

// Doubt returns the findings about one object, with each refusal made undecided
// that a mutation could cure. inherited are the findings about its owners, whose
// mutations reach it through their templates.
func (p *Policies) Doubt(findings, inherited []result.Finding) []result.Finding {
	undecided := slices.DeleteFunc(slices.Concat(inherited, findings), func(f result.Finding) bool { return f.Severity != result.Undecided })
	if len(undecided) == 0 {
		return findings
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		if f.Severity != result.Error {
			continue
		}
		reads := p.reads(f)
		curing := slices.IndexFunc(undecided, func(u result.Finding) bool { return p.behind(u).writes.HasAny(reads...) })
		if curing >= 0 {
			f.Severity, f.Hint = result.Undecided, "without that change it says: "+f.Message
			f.Message, f.Causes = fmt.Sprintf("its answer may depend on what %q changes, which is undecided", undecided[curing].Rule), nil
			findings[i] = f
		}
	}
	return findings
}

// behind is the policy that a finding comes from, or the zero one.
func (p *Policies) behind(f result.Finding) policy {
	for _, candidate := range p.byName()[ruleName{f.Stage, f.Rule}] {
		if candidate.origin == f.Origin || f.Stage == result.StageVAP {
			return candidate
		}
	}
	return policy{}
}

// reads lists the fields on which a refusal may rest.
func (p *Policies) reads(f result.Finding) []string {
	switch f.Stage {
	case result.StageVAP, result.StageMAP, result.StageGatekeeper:
		return p.behind(f).reads.UnsortedList()
	case result.StageKyverno: // Only the message says what a podSecurity rule read.
		return p.behind(f).reads.Union(mention.Fields(f.Message)).UnsortedList()
	case result.StageQuota, result.StageLimitRange, result.StagePodSecurity, result.StageScheduler:
		return mention.Fields(f.Message).UnsortedList()
	case result.StageValidation: // A fault in decoding has no causes, and comes before any mutation.
		var fields sets.Set[string]
		for _, cause := range f.Causes {
			path, _, _ := strings.Cut(cause, ": ")
			fields = fields.Union(mention.Fields(path))
		}
		return fields.UnsortedList()
	default:
		return nil
	}
}

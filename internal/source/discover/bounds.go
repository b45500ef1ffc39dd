package discover

import (
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/argocd"
)

// MaxNesting bounds apps that declare apps.
const MaxNesting = 20

var errTooMany = fmt.Errorf("there are more apps than the limit of %d", source.MaxApps)

// admit refuses a declaration that would never end. One that deploys itself is
// in order: that is how Flux and Argo CD manage their own roots.
func (s *survey) admit(n *node) error {
	chain := []string{n.declared.GetName()}
	for above := n.parent; above.declared != nil; above = above.parent {
		chain = append(chain, above.declared.GetName())
		if above.key != n.key {
			continue
		}
		if above == n.parent {
			if argocd.IsApplication(n.declared.Object) {
				above.apps[0].Assumptions = append(above.apps[0].Assumptions, fmt.Sprintf("%s deploys itself; that cycle is followed once", n.declared.Ref()))
			}
			return nil
		}
		slices.Reverse(chain)
		return fmt.Errorf("it is part of a cycle of apps: %s", strings.Join(chain, " deploys "))
	}
	if len(chain) > MaxNesting {
		return fmt.Errorf("apps are nested deeper than the limit of %d", MaxNesting)
	}
	return nil
}

// refuseSets fails all of a level's ApplicationSets once they have made too much
// together, since which of them came first depends on timing.
func (s *survey) refuseSets(level []*node) {
	for _, n := range level {
		if n.isSet() && s.generated.Load() > source.MaxApps {
			n.apps, n.generated = []*source.App{{Name: n.declared.GetName(), Route: source.ArgoCD}}, nil
			n.apps[0].Fail(n.declared, errTooMany)
		}
	}
}

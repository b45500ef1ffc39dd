package intree

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/admission"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
)

// namespaceGate is the first plugin: it lets nothing into a namespace that is
// being deleted. It also owns up to the settings of a namespace that are not applied.
type namespaceGate struct{}

func (namespaceGate) Hook() admit.Hook { return admit.Hook{Phase: admit.InTree} }

func (namespaceGate) Mutate(_ context.Context, req *admit.Request) admit.Mutation {
	var out admit.Outcome
	if req.Pod == nil {
		return admit.Mutation{}
	}
	if req.Namespace.Status.Phase == corev1.NamespaceTerminating {
		cause := fmt.Errorf("unable to create new content in namespace %s because it is being terminated", req.Namespace.Name)
		out = refusal(result.StageServer, "", admission.NewForbidden(req.Attributes(req.Pod), cause))
	}
	for _, key := range []string{
		"scheduler.alpha.kubernetes.io/node-selector", "scheduler.alpha.kubernetes.io/defaultTolerations",
		"scheduler.alpha.kubernetes.io/tolerationsWhitelist", "openshift.io/node-selector",
	} {
		if req.Namespace.Annotations[key] != "" {
			out.Assumptions = append(out.Assumptions, fmt.Sprintf("the annotation %s of namespace %q is assumed to have no effect; its admission plugin is off by default", key, req.Namespace.Name))
		}
	}
	return admit.Mutation{Outcome: out}
}

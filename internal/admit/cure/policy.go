package cure

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/admit/mention"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// policy is the fields of a pod that one policy, constraint or mutator names.
type policy struct {
	origin        result.Origin
	reads, writes sets.Set[string]
}

// stageOf is the stage of an object's findings, or empty if it is no policy.
func stageOf(o *manifest.Object) result.Stage {
	switch group := o.Group(); {
	case o.GetKind() == "ValidatingAdmissionPolicy":
		return result.StageVAP
	case o.GetKind() == "MutatingAdmissionPolicy":
		return result.StageMAP
	case group == "constraints.gatekeeper.sh" || group == "mutations.gatekeeper.sh":
		return result.StageGatekeeper
	case strings.HasSuffix(group, "kyverno.io") && strings.HasSuffix(o.GetKind(), "Policy"):
		return result.StageKyverno
	}
	return ""
}

// readPolicy takes the template of a constraint, and nil for any other policy.
func readPolicy(o, template *manifest.Object) policy {
	spec := o.Object["spec"]
	// The rest of a policy says "resources" of what it matches.
	p := policy{origin: o.Origin, reads: fieldsUnder(spec,
		"validate", "preconditions", "celPreconditions", "context", "validations", "variables", "matchConditions", "parameters",
		"selector", "labelSelector", "objectSelector")}
	if template != nil {
		p.reads = p.reads.Union(fieldsUnder(template.Object["spec"], "targets"))
	}
	if o.Group() == "mutations.gatekeeper.sh" || len(mention.Under(spec, "mutate", "mutations")) > 0 {
		if p.writes = fieldsUnder(spec, "mutate", "mutations", "variables", "location", "assign"); len(p.writes) == 0 {
			p.writes = mention.AllFields() // The whole patch is computed.
		}
	}
	// Verification also pins an image to its digest.
	verifies := len(mention.Under(spec, "verifyImages")) > 0 || strings.HasSuffix(o.GetKind(), "ImageValidatingPolicy")
	if pins := mention.Under(spec, "mutateDigest"); verifies && (len(pins) == 0 || strings.Contains(fmt.Sprint(pins), "true")) {
		p.writes = p.writes.Union(sets.New("image"))
	}
	return p
}

func fieldsUnder(spec any, keys ...string) sets.Set[string] {
	return mention.Fields(fmt.Sprint(mention.Under(spec, keys...)))
}

// Package gatekeeper judges and mutates objects as Gatekeeper's webhooks do, with
// Gatekeeper's own matching, mutation and expansion, OPA, and the API server's CEL
// validator.
//
// Templates are compiled here and not by the constraint framework's drivers,
// which compile a query for every review, cannot keep a policy off the network
// and cannot tell which answers rest on an unknown. A test holds the two to the
// same messages.
package gatekeeper

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// timeLimit is how long one constraint may take over one object.
const timeLimit = 5 * time.Second

// discardLogs sets a logger. Without one, Gatekeeper's packages print a stack trace
// when they log in a run that is 30 seconds old.
var discardLogs = sync.OnceFunc(func() { log.SetLogger(logr.Discard()) })

// New returns the engine for the set's templates, constraints and mutators. It
// fails on one that Gatekeeper would not accept.
func New(ctx context.Context, set *rules.Set) (admit.Engine, error) {
	return newEngine(ctx, set, timeLimit)
}

func newEngine(ctx context.Context, set *rules.Set, limit time.Duration) (admit.Engine, error) {
	templates := set.OfKind("templates.gatekeeper.sh", "ConstraintTemplate")
	constraints := set.InGroup("constraints.gatekeeper.sh")
	mutators := set.InGroup("mutations.gatekeeper.sh")
	if len(templates)+len(constraints)+len(mutators) == 0 {
		return admit.Engine{}, nil
	}
	discardLogs()
	install, err := readInstallation(set)
	if err != nil {
		return admit.Engine{}, err
	}
	m, err := newMutator(mutators, install)
	if err != nil {
		return admit.Engine{}, err
	}
	compiled, err := compileTemplates(ctx, templates, install.inventory(set))
	if err != nil {
		return admit.Engine{}, err
	}
	for kind, t := range compiled {
		// An install may turn these policies off, and a snapshot shows that.
		policy := set.Get(admissionregistrationv1.GroupName, "ValidatingAdmissionPolicy", "", "gatekeeper-"+strings.ToLower(kind))
		t.native = t.native && (policy != nil || !listsAll(set, "validatingadmissionpolicies"))
	}
	v := &validator{install: install, limit: limit, snapshot: set.Snapshot}
	for _, o := range constraints {
		c, err := readConstraint(o, compiled)
		if err != nil {
			return admit.Engine{}, err
		}
		if c.enforcement != (enforcement{}) {
			v.constraints = append(v.constraints, c)
		}
	}
	if v.expander, err = newExpander(set, m); err != nil {
		return admit.Engine{}, err
	}
	engine := admit.Engine{Rules: sync.OnceValue(func() []admit.RuleInfo { return describe(set) })}
	if len(m.rules) > 0 && !install.mutating.off {
		engine.Mutators = []admit.Mutator{m}
	}
	if len(v.constraints) > 0 {
		engine.Validators = []admit.Validator{v}
	}
	return engine, nil
}

// finding words a message as Gatekeeper does.
func finding(rule *manifest.Object, severity result.Severity, message string) result.Finding {
	return result.Finding{
		Stage:    result.StageGatekeeper,
		Severity: severity,
		Rule:     rule.GetName(),
		Message:  "[" + rule.GetName() + "] " + message,
		Origin:   rule.Origin,

		UnknownRequester: message == unknown.UserReason,
	}
}

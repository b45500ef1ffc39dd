// Package admit takes one object through the API server's admission chain.
//
// This package holds the order of the chain and the interfaces of its links. Each
// engine lives in a subfolder. Engines are used concurrently and must not change a
// request.
package admit

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// Request is what engines are asked about.
type Request = request.Request

// Outcome is what an engine says about one request. Trouble in the engine
// itself, such as a timeout, is an undecided finding rather than a Go error.
type Outcome struct {
	Findings    []result.Finding
	Assumptions []string
	Gaps        []result.Gap
}

// Add appends another outcome.
func (o *Outcome) Add(more Outcome) {
	o.Findings = append(o.Findings, more.Findings...)
	o.Assumptions = append(o.Assumptions, more.Assumptions...)
	o.Gaps = append(o.Gaps, more.Gaps...)
}

// Validator judges an object after all mutation. It sees pods and their owners.
type Validator interface {
	Validate(ctx context.Context, req *Request) Outcome
}

// Mutator changes an object before validation. It sees pods and their owners.
type Mutator interface {
	Hook() Hook
	Mutate(ctx context.Context, req *Request) Mutation
}

// Phase is a mutator's place in the chain.
type Phase int

// The phases, in order.
const (
	// InTree mutators are the API server's plugins. All run a second time when
	// a later phase changed the object.
	InTree Phase = iota
	// Policy mutators are MutatingAdmissionPolicies.
	Policy
	// Webhook mutators run in the order of their configurations' names.
	Webhook
)

// Hook says when a mutator is called.
type Hook struct {
	Phase Phase
	// Configuration is the name of a webhook's MutatingWebhookConfiguration.
	// Mutators with equal names keep the order in which they were given.
	Configuration string
	// Reinvoke is reinvocationPolicy IfNeeded: the mutator runs once more when
	// the object changed after its call.
	Reinvoke bool
}

// Mutation is a mutator's answer.
type Mutation struct {
	Outcome
	// Skipped says that the request did not match, so the mutator is never
	// reinvoked for it.
	Skipped bool
	// Object is the changed object, or nil when nothing changed.
	Object map[string]any
	// Pod takes the place of Object for an in-tree plugin, whose work the server
	// neither decodes nor defaults again.
	Pod *corev1.Pod
	// By names who made the change, as in "swck" or "LimitRange defaults". It
	// becomes the addedBy of any new container. A routine change that every pod
	// undergoes leaves it empty, and is not reported.
	By string
	// Rule is the first of the rules that By names.
	Rule result.RuleRef
	// Approximate lists the changed fields that may differ in a real cluster, and
	// Unknown those that hold a mere placeholder.
	Approximate, Unknown []fieldpath.Path
	// Unordered names rules that the cluster runs in any order, if they make
	// another object for a Reversed request.
	Unordered string
}

// Engine is what one kind of rule contributes to the chain. The zero value
// contributes nothing.
type Engine struct {
	Mutators   []Mutator
	Validators []Validator
	// Rules describes the engine's policies. It is called only when someone asks,
	// and may be nil.
	Rules func() []RuleInfo
	// Close frees what the engine started. It may be nil.
	Close func()
}

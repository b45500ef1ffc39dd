// Package wire is what podtailor and podtailor-kyverno say to each other, as a
// stream of JSON values on the child's standard input and output.
//
// The child begins with a Hello. The parent sends one Load, which gets one
// Loaded, and then any number of Requests, whose Responses come in any order.
// The child exits when its input closes.
//
// Both modules compile this package, so it imports only Kubernetes API types.
package wire

import (
	"encoding/json"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Protocol is raised with every change that an older program would misread.
const Protocol = 2

// Serve is the argument that starts the conversation.
const Serve = "serve"

// UserReason ends the message of a rule that depends on an unknown user.
const UserReason = "depends on who sends the request, which is not known"

// Hello identifies the child. Its fields never change.
type Hello struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
}

// Load holds the rules.
type Load struct {
	Policies []json.RawMessage `json:"policies"`
	// Objects are what the policies refer to: exceptions, ConfigMaps,
	// parameters and role bindings.
	Objects []json.RawMessage `json:"objects"`
	// Config is the data of Kyverno's ConfigMap, or nil for a default install.
	Config map[string]string `json:"config"`
}

// Loaded is the answer to a Load.
type Loaded struct {
	Refusal *Refusal `json:"refusal,omitempty"`
	// Steps are those that have a policy to run, in the order of their calls.
	Steps []Step `json:"steps"`
}

// Refusal names an object that Kyverno would not accept.
type Refusal struct {
	// Index counts through the Load's policies and then its objects.
	Index   int    `json:"index"`
	Message string `json:"message"`
}

// Step is one of Kyverno's mutating webhooks, or all of its validating ones. The
// API server calls them in the order of their names.
type Step string

// A mutating step's name begins with one of the first three.
const (
	MutateCEL           Step = "mpol"
	MutateRules         Step = "mutate"
	MutateNamespacedCEL Step = "nmpol"
	Validate            Step = "validate"
)

// Request puts the creation of one object through one step.
type Request struct {
	ID             uint64                      `json:"id"`
	Step           Step                        `json:"step"`
	Object         json.RawMessage             `json:"object"`
	Resource       metav1.GroupVersionResource `json:"resource"`
	Namespace      *corev1.Namespace           `json:"namespace"`
	NamespaceKnown bool                        `json:"namespaceKnown"`
	// User is nil when unknown.
	User *authenticationv1.UserInfo `json:"user"`
	// Reversed asks for the policies of a mutating webhook in the opposite order.
	Reversed bool `json:"reversed,omitempty"`
}

// Response is the answer to the Request with the same ID.
type Response struct {
	ID          uint64    `json:"id"`
	Findings    []Finding `json:"findings,omitempty"`
	Assumptions []string  `json:"assumptions,omitempty"`
	// Object is set when the policies listed in ChangedBy changed it.
	Object    json.RawMessage `json:"object,omitempty"`
	ChangedBy []int           `json:"changedBy,omitempty"`
	// Unordered lists the policies that make another object in the opposite order.
	Unordered []int `json:"unordered,omitempty"`
	// Skipped says that the API server would not have called the webhook.
	Skipped bool `json:"skipped,omitempty"`
}

// Finding is what one policy has against the object.
type Finding struct {
	// Policy is a position in the Load's policies.
	Policy   int      `json:"policy"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
	// UnknownNamespace asks the parent to end the message with its own words
	// for a namespace that the rules do not hold.
	UnknownNamespace bool `json:"unknownNamespace,omitempty"`
}

// Severity has the values of podtailor's own severities.
type Severity string

// The severities.
const (
	Error     Severity = "error"
	Warning   Severity = "warning"
	Undecided Severity = "undecided"
)

package result

import (
	"slices"
	"strconv"
)

// Severity says what a finding does to the verdict.
type Severity string

// The severities. Undecided is for a rule that podtailor could not evaluate.
const (
	Error     Severity = "error"
	Warning   Severity = "warning"
	Undecided Severity = "undecided"
)

// Stage names the part of the cluster that a finding comes from.
type Stage string

// The stages of a pod's findings.
const (
	StageValidation     Stage = "validation"
	StageLimitRange     Stage = "limitrange"
	StageServiceAccount Stage = "serviceaccount"
	StagePriority       Stage = "priority"
	StageRuntimeClass   Stage = "runtimeclass"
	StagePodSecurity    Stage = "podsecurity"
	StageVAP            Stage = "vap"
	StageMAP            Stage = "map"
	StageGatekeeper     Stage = "gatekeeper"
	StageKyverno        Stage = "kyverno"
	StageProducer       Stage = "producer"
	StageProfile        Stage = "profile"
	StageQuota          Stage = "quota"
	StageScheduler      Stage = "scheduler"
	// StagePolicy is for the rules of an engine that podtailor does not hold.
	StagePolicy Stage = "policy"
	// StageServer is a live server's own answer, where no other stage fits.
	StageServer Stage = "server"
	// StageController and StageKubelet are what doctor sees before and after admission.
	StageController Stage = "controller"
	StageKubelet    Stage = "kubelet"
)

// The stages of findings that belong to no single pod.
const (
	StageValues   Stage = "values"
	StageSource   Stage = "source"
	StageQuantity Stage = "quantity"
	StageCapacity Stage = "capacity"
	StageConflict Stage = "conflict"
)

// StageAdvice is for warnings about pods that are admitted and still harmed.
const StageAdvice Stage = "advice"

// IsPolicy reports whether the stage's rules are code that their users write.
func (s Stage) IsPolicy() bool {
	return s == StageVAP || s == StageMAP || s == StageGatekeeper || s == StageKyverno
}

// Finding is one thing that is wrong, doubtful or could not be decided.
type Finding struct {
	Stage    Stage    `json:"stage"`
	Severity Severity `json:"severity"`
	// Rule is the name that the user gave the quota, policy or constraint.
	// --assume-pass takes it.
	Rule string `json:"rule,omitempty"`
	// Message is in the cluster's own words wherever the cluster has any.
	Message string `json:"message"`
	// Causes are the separate complaints that a server joined into Message.
	Causes     []string `json:"causes,omitempty"`
	Containers []string `json:"containers,omitempty"`
	// Violations are the same complaints as facts.
	Violations []Violation `json:"violations,omitempty"`
	// Mentions names the fields of a pod that a policy's refusal is about, as far
	// as its message and its code tell. See About.
	Mentions []string `json:"-" cbor:"mentions"`
	// CausedBy is set when the refusal is of what a mutating policy did to the pod.
	CausedBy *Cause `json:"causedBy,omitempty"`
	// Heaviest are the containers that take the most of a quota that is too small.
	Heaviest []Share `json:"heaviest,omitempty"`
	// OnlyInTests marks a warning that would be an error in any pod but a Helm test's.
	OnlyInTests bool `json:"-" cbor:"onlyInTests"`
	// UnknownRequester marks a rule that is undecided since it depends on who sends
	// the request.
	UnknownRequester bool `json:"-" cbor:"unknownRequester"`
	// FailedMutation marks a refusal that comes of a mutation which could not be made.
	FailedMutation bool `json:"-" cbor:"failedMutation"`
	// Origin is the rule's place, or the faulty field's when no rule is at work.
	Origin Origin `json:"origin,omitzero"`
	// Object is set when the finding is about an object other than the pod,
	// such as the Deployment that owns it.
	Object Ref `json:"object,omitzero"`
	// Path is the faulty field within that object, or the chart value for the
	// values stage.
	Path string `json:"path,omitempty"`
	// Hint is podtailor's own addition to the message.
	Hint    string `json:"hint,omitempty"`
	App     string `json:"app,omitempty"`
	Cluster string `json:"cluster,omitempty"`
	// Namespace is the quota's, for the capacity stage.
	Namespace string `json:"namespace,omitempty"`
	// At is the place in the user's own files that the finding is about.
	At Origin `json:"at,omitzero"`
	// Sources say where the refused values are written. Finding them takes
	// further renders, so they are left out of JSON.
	Sources []Source `json:"-" cbor:"sources"`
	// Settings say where to change the fields that it asks for, but for the resources
	// of a pod, whose containers have those. They take further renders too.
	Settings []FieldSetting `json:"-" cbor:"settings"`
	// Waived is why the finding does not count towards the exit code: the reason
	// that the config gives for ignoring it, or that it is in the baseline.
	Waived string `json:"waived,omitempty"`
}

// Same reports whether two findings say the same thing about the same object.
func (f Finding) Same(other Finding) bool {
	return f.Stage == other.Stage && f.Severity == other.Severity && f.Rule == other.Rule &&
		f.Message == other.Message && f.Path == other.Path && f.Object == other.Object &&
		f.App == other.App && f.Cluster == other.Cluster
}

// Has reports whether any of the findings has the given severity and is not waived.
func Has(findings []Finding, s Severity) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == s && f.Waived == "" })
}

// Origin is a place in a file. Line is zero when only the file is known, as for
// the output of a chart's template.
type Origin struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

// InCluster is the origin of an object that was read from a live cluster.
var InCluster = Origin{File: "the cluster"}

// String gives "file:line".
func (o Origin) String() string {
	if o.Line == 0 {
		return o.File
	}
	return o.File + ":" + strconv.Itoa(o.Line)
}

package result

import corev1 "k8s.io/api/core/v1"

// Pod is one distinct pod, however many replicas of it run.
type Pod struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Owner     Ref    `json:"owner"`
	// MadeBy names the operator that spawns the pod, in words.
	MadeBy     string             `json:"madeBy,omitempty"`
	Count      Count              `json:"count"`
	Origin     Origin             `json:"origin,omitzero"`
	Hook       string             `json:"hook,omitempty"`
	App        string             `json:"app,omitempty"`
	Cluster    string             `json:"cluster,omitempty"`
	Verdict    Verdict            `json:"verdict"`
	QOS        corev1.PodQOSClass `json:"qos"`
	Containers []Container        `json:"containers"`
	Findings   []Finding          `json:"findings"`
	// Observed, and the Steps that cure the pod, are set by doctor.
	Observed *Observed `json:"observed,omitempty"`
	Steps    []Step    `json:"steps,omitempty"`
	// Changes lists, in order, what admission did to the pod.
	Changes     []Change `json:"changes,omitempty"`
	Assumptions []string `json:"assumptions"`
	// Gaps are the assumptions that a summary must mention.
	Gaps []Gap `json:"gaps,omitempty"`
	// Placement, Fields, and Resources for the pod as a whole, are given by explain.
	Fields    []FieldSetting               `json:"fields,omitempty"`
	Placement []Placement                  `json:"placement,omitempty"`
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
}

// Count is how many replicas of a pod run. Max is nil when unbounded.
type Count struct {
	Min int64  `json:"min"`
	Max *int64 `json:"max"`
}

// Exactly is the count of a pod that always has n replicas.
func Exactly(n int64) Count { return Count{Min: n, Max: &n} }

// Role says when a container runs.
type Role string

// The roles. A sidecar is an init container with restartPolicy Always.
const (
	Init    Role = "init"
	Sidecar Role = "sidecar"
	Regular Role = "regular"
)

// Container is a container as admission leaves it.
type Container struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// AddedBy is empty for a container that the inputs spell out.
	AddedBy   string                      `json:"addedBy,omitempty"`
	Resources corev1.ResourceRequirements `json:"resources"`
	// Setting controls the container's resources. It is nil when unknown.
	Setting *Setting `json:"setting,omitempty"`
	// Use is given by explain and fix, where it was measured.
	Use *Use `json:"use,omitempty"`
	// Sources are given by explain, one for each request and limit.
	Sources []Source `json:"sources,omitempty"`
}

// Route is a way to change a pod.
type Route string

// The routes, in the order that fix prefers them. RouteNone marks a container
// that is known to have no setting.
const (
	RouteValue      Route = "value"
	RouteField      Route = "field"
	RouteAnnotation Route = "annotation"
	RoutePatch      Route = "patch"
	RouteProfile    Route = "profile"
	RoutePostRender Route = "post-render"
	RoutePolicy     Route = "policy"
	RouteNone       Route = "none"
)

// Setting is where a user changes a container's resources or a pod's placement.
type Setting struct {
	Route Route  `json:"route"`
	Path  string `json:"path,omitempty"`
	File  string `json:"file,omitempty"`
	// Note is what else the user must know, such as the version that adds a
	// missing setting.
	Note string `json:"note,omitempty"`
}

// Change is what one mutator did to a pod.
type Change struct {
	By string `json:"by"`
	// Mutator is the first of the rules that By names.
	Mutator RuleRef `json:"-" cbor:"mutator"`
	// Fields are paths such as spec.containers[app].resources.limits.cpu.
	Fields []string `json:"fields"`
}

// RuleRef names a rule. Only the stage is known for an injector, a profile or a LimitRange.
type RuleRef struct {
	Stage  Stage
	Name   string
	Origin Origin
}

// Verdict is the cluster's answer for a pod.
type Verdict string

// The verdicts. The first that applies wins.
const (
	Refused          Verdict = "refused"
	Unschedulable    Verdict = "unschedulable"
	VerdictUndecided Verdict = "undecided"
	Fits             Verdict = "fits"
)

// VerdictOf derives a pod's verdict from its findings.
func VerdictOf(findings []Finding) Verdict {
	verdict := Fits
	for _, f := range findings {
		switch {
		case f.Severity == Error && f.Stage != StageScheduler:
			return Refused
		case f.Severity == Error:
			verdict = Unschedulable
		case f.Severity == Undecided && verdict == Fits:
			verdict = VerdictUndecided
		}
	}
	return verdict
}

// Package result holds the words that every other package shares: pod, container,
// finding, fix. Its JSON tags are the published output contract, so fields may be
// added but never renamed.
package result

import (
	"slices"
	"strings"
)

// SchemaVersion is the version of the JSON output.
const SchemaVersion = 1

// Result is everything that one run found.
type Result struct {
	SchemaVersion int       `json:"schemaVersion"`
	Pods          []*Pod    `json:"pods"`
	Findings      []Finding `json:"findings"`
	NotPredicted  []Ref     `json:"notPredicted"`
	Apps          []App     `json:"apps,omitempty"`
	// Assumptions hold for the whole run; each pod lists its own as well.
	Assumptions []string   `json:"assumptions,omitempty"`
	Quotas      []QuotaUse `json:"quotas,omitempty"`
	// Examined and Visit are set by doctor, whose Pods are only those in trouble.
	Examined *int   `json:"examined,omitempty"`
	Visit    *Visit `json:"visit,omitempty"`
	// SkippedRules are the files in rules directories that hold no object.
	SkippedRules []string `json:"skippedRules,omitempty"`
	// Errors are inputs that could not be read or rendered while others could.
	Errors []string `json:"errors,omitempty"`
	// Since is set when the inputs were judged against an earlier commit.
	Since *Since `json:"since,omitempty"`
	// Former maps an app, or a cluster alone, to what the first release called it.
	Former map[Deployment]Deployment `json:"-"`
	// Narrowed says that only some of the apps were checked.
	Narrowed bool `json:"-"`
	// Conceal, when set, hides in a stored finding what was hidden in this result.
	Conceal func(pointer any) `json:"-"`
	Fixing
}

// Ref names an object.
type Ref struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// String gives the object as messages name it: "Deployment shop/web".
func (r Ref) String() string {
	text := r.Kind + " " + r.Name
	if r.Namespace != "" {
		text = r.Kind + " " + r.Namespace + "/" + r.Name
	}
	// A name is one line of any message, whatever the input holds.
	return strings.ReplaceAll(text, "\n", `\n`)
}

// QuotaUse is what all predicted replicas together take of one quota key.
type QuotaUse struct {
	Cluster   string `json:"cluster,omitempty"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Resource  string `json:"resource"`
	Hard      string `json:"hard"`
	// Used is what the quota's status reports, when it is not zero.
	Used string `json:"used,omitempty"`
	Min  string `json:"min"`
	// Max counts rollout surge, autoscalers, Jobs and hooks. It is absent when
	// a pod's count is unbounded.
	Max string `json:"max,omitempty"`
}

// Has reports whether any finding, on a pod or not, has the given severity.
func (r *Result) Has(s Severity) bool {
	return Has(r.Findings, s) || slices.ContainsFunc(r.Pods, func(p *Pod) bool { return Has(p.Findings, s) })
}

package result

import (
	"iter"
	"regexp"
)

// All visits every finding with its pod, which is nil for a finding that belongs
// to no single pod. The pointers are into the result.
func (r *Result) All() iter.Seq2[*Pod, *Finding] {
	return func(yield func(*Pod, *Finding) bool) {
		for _, pod := range r.Pods {
			for i := range pod.Findings {
				if !yield(pod, &pod.Findings[i]) {
					return
				}
			}
		}
		for i := range r.Findings {
			if !yield(nil, &r.Findings[i]) {
				return
			}
		}
	}
}

// Unversioned is the same for one object in all its API versions.
func (r Ref) Unversioned() Ref {
	r.APIVersion = ""
	return r
}

// Identity names a finding in a way that survives moved lines, new versions and
// other amounts. Baselines store it, so its form is fixed.
type Identity struct {
	Cluster   string `json:"cluster,omitempty"`
	App       string `json:"app,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// Kind is the pod's owner's, or that of the object the finding is about.
	Kind     string   `json:"kind,omitempty"`
	Name     string   `json:"name,omitempty"`
	Stage    Stage    `json:"stage"`
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule,omitempty"`
	// Message has # in place of each number.
	Message string `json:"message"`
}

var number = regexp.MustCompile(`\d+(\.\d+)*([mkMGT]i?|Ki)?`)

// Identify returns the identity of a finding; pod may be nil.
func Identify(pod *Pod, f *Finding) Identity {
	id := Identity{
		Cluster: f.Cluster, App: f.App, Namespace: f.Object.Namespace, Kind: f.Object.Kind, Name: f.Object.Name,
		Stage: f.Stage, Severity: f.Severity, Rule: f.Rule, Message: number.ReplaceAllString(f.Message, "#"),
	}
	if pod != nil {
		id.Cluster, id.App, id.Namespace, id.Kind, id.Name = pod.Cluster, pod.App, pod.Namespace, pod.Owner.Kind, pod.Name
	}
	return id
}

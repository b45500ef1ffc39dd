package result

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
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

// objectName is how a server's refusal starts. The name in it is podtailor's prediction.
var objectName = regexp.MustCompile(`^(\S+) "[^"]*" is (forbidden|invalid)`)

// CouldHaveSaid reports whether the Message of a stored identity may be this finding's,
// in the words of another release. A sentence of podtailor's own may, if the stored one
// names every fact that the finding has. A server's may differ only in the object's name.
func (f Finding) CouldHaveSaid(stored string) bool {
	inServersWords := f.Stage.IsPolicy() || slices.Contains([]Stage{StageValidation, StageLimitRange, StageQuota, StagePodSecurity, StageServer}, f.Stage)
	if inServersWords && f.Severity != Undecided {
		return objectName.ReplaceAllString(stored, "$1 $2") == objectName.ReplaceAllString(number.ReplaceAllString(f.Message, "#"), "$1 $2")
	}
	facts := []string{f.Path}
	for _, v := range f.Violations {
		switch path, _ := fieldpath.Parse(v.Field); {
		case v.Reason == Untolerated:
			facts = append(facts, v.Bound)
		case v.Reason == NoNode:
			facts = append(facts, cmp.Or(v.Actual, f.Message)) // an obstacle that only its sentence names
		case v.Key == "" && len(path) > 0:
			facts = append(facts, path[len(path)-1].Key)
		}
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	return (len(facts) > 0 || f.Severity == Undecided && f.Rule != "") &&
		!slices.ContainsFunc(facts, func(fact string) bool { return !strings.Contains(stored, number.ReplaceAllString(fact, "#")) })
}

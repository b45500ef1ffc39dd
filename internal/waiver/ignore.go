// Package waiver marks the findings that a team has chosen to live with: those that
// its config ignores, and those in its baseline. A waived finding stays in the
// result and its pod keeps its verdict; it only stops setting the exit code.
package waiver

import (
	"cmp"
	"errors"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// Ignore waives the findings that match all of its patterns, in which * stands
// for any text.
type Ignore struct {
	Reason    string `json:"reason"`
	Rule      string `json:"rule,omitempty"`
	Stage     string `json:"stage,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// Name is the pod's, or that of the object the finding is about.
	Name    string `json:"name,omitempty"`
	App     string `json:"app,omitempty"`
	Cluster string `json:"cluster,omitempty"`
}

// Validate refuses an entry that would hide findings without saying which or why.
func (i Ignore) Validate() error {
	if strings.TrimSpace(i.Reason) == "" {
		return errors.New("needs a reason")
	}
	if i == (Ignore{Reason: i.Reason}) {
		return errors.New("needs at least one of rule, stage, namespace, name, app and cluster")
	}
	return nil
}

// Apply marks the findings that the entries match.
func Apply(r *result.Result, ignores []Ignore) {
	for _, i := range ignores {
		rule, stage, namespace := Pattern(i.Rule), Pattern(i.Stage), Pattern(i.Namespace)
		name, app, cluster := Pattern(i.Name), Pattern(i.App), Pattern(i.Cluster)
		for pod, f := range r.All() {
			id := result.Identify(pod, f)
			was := former(r, id)
			isApp, isCluster := app(id.App) || app(was.App), cluster(id.Cluster) || cluster(was.Cluster)
			if f.Waived == "" && rule(id.Rule) && stage(string(id.Stage)) && namespace(id.Namespace) && name(id.Name) && isApp && isCluster {
				f.Waived = i.Reason
			}
		}
	}
}

// former returns an identity with the names that the first release gave its app and
// cluster.
func former(r *result.Result, id result.Identity) result.Identity {
	if was, ok := r.Former[result.Deployment{Cluster: id.Cluster, App: id.App}]; ok {
		id.Cluster, id.App = was.Cluster, was.App
	}
	return id
}

// Pattern compiles text in which * stands for anything, slashes too, since a
// cluster may be named by its URL. The empty pattern matches everything.
func Pattern(text string) func(string) bool {
	parts := strings.Split(cmp.Or(text, "*"), "*")
	if len(parts) == 1 {
		return func(name string) bool { return name == text }
	}
	return func(name string) bool {
		rest, found := strings.CutPrefix(name, parts[0])
		for _, part := range parts[1 : len(parts)-1] {
			if found {
				_, rest, found = strings.Cut(rest, part)
			}
		}
		return found && strings.HasSuffix(rest, parts[len(parts)-1])
	}
}

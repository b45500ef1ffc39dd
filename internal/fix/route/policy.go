package route

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"podtailor.dev/podtailor/internal/export"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// NoWebhook is why a pod gets no profile in a cluster that is known to lack the webhook.
const NoWebhook = "podtailor's webhook is not installed in the cluster"

// takesPolicy reports whether a part's profile is to be compiled into a policy: where
// the cluster lacks the webhook, or the user names this route and not the webhook's.
func (r *Router) takesPolicy(p *Part, way *Way) bool {
	set := p.Pod.Cluster.Rules
	named := slices.Contains(r.Routes, result.RoutePolicy)
	if why, closed := r.closed(p, result.RoutePolicy); closed || !named && !p.Pod.LacksWebhook() {
		if p.Pod.LacksWebhook() {
			way.pass(why)
		}
		return false
	}
	if export.Served(set) == "" && (!named || len(set.APIVersions) > 0) {
		way.pass("the cluster does not serve MutatingAdmissionPolicies")
		return false
	}
	if _, err := policyFile([]*Part{p}); err != nil {
		way.pass(err.Error())
		return false
	}
	return true
}

// policyFile compiles the profiles of some parts, and shows them in a comment.
func policyFile(parts []*Part) ([]byte, error) {
	text, err := profileFile(result.RoutePolicy, byDocument(parts))
	if err != nil {
		return nil, err
	}
	profiles, err := manifest.Read("its profile", text)
	if err != nil {
		return nil, err
	}
	// Another fix's policy may be in the cluster, and must not be replaced.
	pod, set := parts[0].Pod, parts[0].Pod.Cluster.Rules
	name := "podtailor-" + strings.TrimPrefix(profiles[0].GetNamespace()+"-"+profiles[0].GetName(), "-")
	o := export.Options{Name: name, LimitRanges: set.OfKind("", "LimitRange")}
	for n := 2; set.Get(admissionv1.GroupName, "MutatingAdmissionPolicy", "", o.Name) != nil; n++ {
		o.Name = fmt.Sprintf("%s-%d", name, n)
	}
	if o.APIVersion, err = export.APIVersionFor(set, pod.KubeVersion()); err != nil {
		return nil, err
	}
	policy, err := export.Policy(profiles, o)
	var out []byte
	for line := range bytes.Lines(text) {
		if line[0] != '#' {
			out = append(out, "#   "...)
		}
		out = append(out, line...)
	}
	return append(out, policy...), err
}

package unevaluated

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
)

// findAutopilot returns the webhook of GKE Autopilot, or nil. A standard cluster has
// that webhook too, but its nodes are named gke-.
func findAutopilot(set *rules.Set) *manifest.Object {
	if slices.ContainsFunc(set.OfKind("", "Node"), func(node *manifest.Object) bool { return strings.HasPrefix(node.GetName(), "gk3-") }) {
		for _, o := range set.OfKind(admissionv1.GroupName, "ValidatingWebhookConfiguration") {
			if strings.Contains(o.GetName(), "warden-validating") {
				return o
			}
		}
	}
	return nil
}

// autopilotCapabilities are those of the baseline level, and two more.
var autopilotCapabilities = strings.Fields(`AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE
	SETFCAP SETGID SETPCAP SETUID SYS_CHROOT NET_RAW SYS_PTRACE`)

// judgeAutopilot cannot refuse a pod, since Google exempts the workloads of its partners.
func judgeAutopilot(webhook *manifest.Object, req *admit.Request) admit.Outcome {
	if webhook == nil {
		return admit.Outcome{}
	}
	left := slices.DeleteFunc(needsOf(req), func(n need) bool {
		return n.what == "volume" && n.value != "hostPath" || n.what == "capability" && slices.Contains(autopilotCapabilities, n.value) ||
			n.what == "sysctl" && slices.Contains(safeSysctls, n.value) ||
			slices.Contains([]string{"runAsUser", "fsGroup", "supplementalGroups", "allowPrivilegeEscalation", "seccompProfile"}, n.what)
	})
	if name := req.Namespace.Name; name == "kube-system" || strings.HasPrefix(name, "gke-managed-") {
		left = append(left, need{what: "the managed namespace", value: name})
	}
	if len(left) > 0 {
		return couldRefuse(webhook, "GKE Autopilot", left)
	}
	return admit.Outcome{Assumptions: []string{"GKE Autopilot is assumed to admit the pod; the requests that it adds or raises are not predicted"}}
}

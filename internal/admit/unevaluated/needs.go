package unevaluated

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// need is something that a pod asks for, and that a platform grants only to some.
type need struct {
	// container is empty for the pod as a whole.
	container string
	// what is a field's name, or "volume" or "capability", and value is empty for a switch.
	what, value string
}

func (n need) String() string {
	text := strings.TrimSpace(n.what + " " + n.value)
	if n.container != "" {
		text += " in container " + n.container
	}
	return text
}

// needsOf lists a pod's fixed users, host access and privileges, and the types of its volumes.
func needsOf(req *admit.Request) []need {
	var needs []need
	spec := &req.Pod.Spec
	ask := func(asks bool, container, what, value string) {
		if n := (need{container, what, value}); asks && !slices.Contains(needs, n) {
			needs = append(needs, n)
		}
	}
	id := func(id *int64, container, what string) {
		if id != nil {
			ask(true, container, what, fmt.Sprint(*id))
		}
	}
	profiles := func(container string, seLinux *corev1.SELinuxOptions, seccomp *corev1.SeccompProfile) {
		ask(seLinux != nil && *seLinux != corev1.SELinuxOptions{}, container, "seLinuxOptions", "")
		if seccomp != nil {
			ask(seccomp.Type != corev1.SeccompProfileTypeRuntimeDefault, container, "seccompProfile", string(seccomp.Type))
		}
	}
	ask(spec.HostNetwork, "", "hostNetwork", "")
	ask(spec.HostPID, "", "hostPID", "")
	ask(spec.HostIPC, "", "hostIPC", "")
	for i := range spec.Volumes {
		volume, _ := fieldpath.Keys("spec", "volumes").Index(i).Get(req.Object.Object)
		fields, _ := volume.(map[string]any)
		for source := range fields { // beside its name, a valid volume has one key
			ask(source != "name" && len(fields) == 2, "", "volume", source)
		}
	}
	if s := spec.SecurityContext; s != nil {
		id(s.RunAsUser, "", "runAsUser")
		id(s.FSGroup, "", "fsGroup")
		for _, group := range s.SupplementalGroups {
			id(&group, "", "supplementalGroups")
		}
		for _, sysctl := range s.Sysctls {
			ask(true, "", "sysctl", sysctl.Name)
		}
		profiles("", s.SELinuxOptions, s.SeccompProfile)
	}
	for c := range result.Containers(spec) {
		ask(slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 }), c.Name, "hostPort", "")
		s := c.SecurityContext
		if s == nil {
			continue
		}
		id(s.RunAsUser, c.Name, "runAsUser")
		ask(s.Privileged != nil && *s.Privileged, c.Name, "privileged", "")
		ask(s.AllowPrivilegeEscalation != nil && *s.AllowPrivilegeEscalation, c.Name, "allowPrivilegeEscalation", "")
		profiles(c.Name, s.SELinuxOptions, s.SeccompProfile)
		if s.Capabilities != nil {
			for _, capability := range s.Capabilities.Add {
				ask(true, c.Name, "capability", string(capability))
			}
		}
	}
	return needs
}

// couldRefuse is the finding of a platform's rule about the needs that it may not grant.
func couldRefuse(rule *manifest.Object, who string, needs []need) admit.Outcome {
	var texts, containers []string
	for _, n := range needs {
		if texts = append(texts, n.String()); n.container != "" && !slices.Contains(containers, n.container) {
			containers = append(containers, n.container)
		}
	}
	f := undecided(result.StagePolicy, rule, fmt.Sprintf("%s may refuse the pod, which asks for %s", who, strings.Join(texts, ", ")))
	f.Containers = containers
	return admit.Outcome{Findings: []result.Finding{f}}
}

package unevaluated

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/rules"
)

// scc is a SecurityContextConstraints. OpenShift admits a pod under any one that its
// service account or its creator may use, which is mostly a matter of roles. So
// podtailor can tell that a pod is admitted, but not that it is refused.
type scc struct {
	source *manifest.Object

	Users, Groups                                                         []string
	AllowHostNetwork, AllowHostPID, AllowHostIPC, AllowHostPorts          bool
	AllowPrivilegedContainer                                              bool
	AllowPrivilegeEscalation                                              *bool
	AllowedCapabilities, DefaultAddCapabilities, Volumes, SeccompProfiles []string
	RunAsUser, FSGroup, SupplementalGroups, SELinuxContext                strategy
}

type strategy struct {
	Type                          string
	UID, UIDRangeMin, UIDRangeMax *int64
	Ranges                        []idRange
}

type idRange struct{ Min, Max int64 }

// defaultSCC is open to every authenticated user, by a role.
const defaultSCC = "restricted-v2"

// readSCCs puts the default one first.
func readSCCs(set *rules.Set) ([]*scc, error) {
	var all []*scc
	for _, o := range set.OfKind("security.openshift.io", "SecurityContextConstraints") {
		s := &scc{source: o}
		data, err := json.Marshal(o.Object)
		if err = cmp.Or(err, json.Unmarshal(data, s)); err != nil {
			return nil, o.Errorf(nil, "%w", err)
		}
		if all = append(all, s); o.GetName() == defaultSCC {
			all[0], all[len(all)-1] = s, all[0]
		}
	}
	return all, nil
}

func judgeSCCs(all []*scc, req *admit.Request) admit.Outcome {
	if len(all) == 0 {
		return admit.Outcome{}
	}
	needs := needsOf(req)
	beyond := func(s *scc) []need {
		return slices.DeleteFunc(slices.Clone(needs), func(n need) bool { return s.grants(n, req.Namespace) })
	}
	account := request.ServiceAccount(req.Namespace.Name, req.Pod.Spec.ServiceAccountName)
	for _, s := range all {
		open := s.source.GetName() == defaultSCC || slices.Contains(s.Users, account.Username) ||
			slices.ContainsFunc(s.Groups, func(group string) bool { return slices.Contains(account.Groups, group) })
		if open && len(beyond(s)) == 0 {
			return admit.Outcome{Assumptions: []string{fmt.Sprintf("OpenShift is assumed to admit the pod under SecurityContextConstraints %s", s.source.GetName())}}
		}
	}
	// The pod may not use any that the rules show, so the default one is all that it surely has.
	strict := all[0]
	if strict.source.GetName() != defaultSCC {
		strict = restricted
	}
	if left := beyond(strict); len(left) > 0 {
		out := couldRefuse(all[0].source, "OpenShift's SecurityContextConstraints", left)
		// A dry run would pass under any constraint that its sender may use.
		out.Findings[0].UnknownRequester = true
		out.Findings[0].Hint = "remove those, or see with `oc adm policy scc-review` whether the pod's service account may have them"
		return out
	}
	return admit.Outcome{Assumptions: []string{"OpenShift is assumed to admit the pod under SecurityContextConstraints " + defaultSCC}}
}

// restricted stands in for the default one where the rules lack it.
var restricted = &scc{
	AllowPrivilegeEscalation: new(false), AllowedCapabilities: []string{"NET_BIND_SERVICE"},
	Volumes:   []string{"configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "persistentVolumeClaim", "projected", "secret"},
	RunAsUser: strategy{Type: "MustRunAsRange"}, FSGroup: strategy{Type: "MustRunAs"}, SupplementalGroups: strategy{Type: "RunAsAny"},
}

// grants is false where it is not sure.
func (s *scc) grants(n need, namespace request.Namespace) bool {
	listed := func(list []string) bool { return slices.Contains(list, "*") || slices.Contains(list, n.value) }
	id, _ := strconv.ParseInt(n.value, 10, 64) // zero for a need that is no ID
	users := allocated(namespace, "uid-range")
	groups := cmp.Or(allocated(namespace, "supplemental-groups"), users)
	switch n.what {
	case "volume":
		return listed(s.Volumes)
	case "capability":
		return listed(s.AllowedCapabilities) || listed(s.DefaultAddCapabilities)
	case "seccompProfile":
		return slices.Contains(s.SeccompProfiles, "*")
	case "sysctl":
		return slices.Contains(safeSysctls, n.value)
	case "runAsUser":
		return s.RunAsUser.grants(id, users)
	case "fsGroup": // only the first of the namespace's groups
		return s.FSGroup.grants(id, idRange{groups.Min, groups.Min})
	case "supplementalGroups":
		return s.SupplementalGroups.grants(id, groups)
	}
	return map[string]bool{
		"hostNetwork": s.AllowHostNetwork, "hostPID": s.AllowHostPID, "hostIPC": s.AllowHostIPC, "hostPort": s.AllowHostPorts,
		"privileged": s.AllowPrivilegedContainer, "seLinuxOptions": s.SELinuxContext.Type == "RunAsAny",
		"allowPrivilegeEscalation": s.AllowPrivilegeEscalation == nil || *s.AllowPrivilegeEscalation,
	}[n.what]
}

var safeSysctls = []string{
	"kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.tcp_syncookies", "net.ipv4.ping_group_range", "net.ipv4.ip_unprivileged_port_start",
}

func (s strategy) grants(id int64, ofNamespace idRange) bool {
	ranges := s.Ranges
	switch {
	case s.Type == "RunAsAny" || s.Type == "MustRunAsNonRoot":
		return id != 0 || s.Type == "RunAsAny"
	case s.UID != nil:
		return id == *s.UID
	case s.UIDRangeMin != nil && s.UIDRangeMax != nil:
		ranges = []idRange{{*s.UIDRangeMin, *s.UIDRangeMax}}
	case len(ranges) == 0 && ofNamespace.Min > 0:
		ranges = []idRange{ofNamespace}
	}
	return slices.ContainsFunc(ranges, func(r idRange) bool { return r.Min <= id && id <= r.Max })
}

// allocated reads the first block of IDs, START/SIZE, that OpenShift gave a namespace.
func allocated(namespace request.Namespace, what string) idRange {
	var start, size int64
	if _, err := fmt.Sscanf(namespace.Annotations["openshift.io/sa.scc."+what], "%d/%d", &start, &size); err != nil {
		return idRange{}
	}
	return idRange{start, start + size - 1}
}

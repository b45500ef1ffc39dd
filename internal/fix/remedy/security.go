package remedy

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/image"
	"podtailor.dev/podtailor/internal/result"
)

// Security is the remedy for security contexts. It sets every field that could
// tighten the pod, and takes back those that no rule asks for.
type Security struct {
	// UserOf reads an image's user. An error says why that is unknown.
	UserOf func(ctx context.Context, name string) (image.User, error)
	// OtherLevel puts the fields that containers inherit from their pod at the level
	// that gives the longer diff, for a chart that has a value only there.
	OtherLevel bool
}

// Remedy tightens the pod, unless a rule refuses something that the pod needs.
func (sec Security) Remedy(ctx context.Context, s *Search, at *Attempt) []edit.Edit {
	if !slices.ContainsFunc(at.Findings, IsAboutSecurity) || s.refusesNeeds(ctx, at) {
		return nil
	}
	edits := sec.withPolicyValues(ctx, s, at, tightening(at.Pod))
	// What comes first is taken back first, and so gives way to the other level.
	onPod := (len(at.Pod.Result.Containers) > 1) != sec.OtherLevel
	atPreferredLevel := func(e edit.Edit) bool { return (e.Container == "") == onPod }
	edits = slices.Concat(slices.DeleteFunc(slices.Clone(edits), atPreferredLevel), slices.DeleteFunc(edits, func(e edit.Edit) bool { return !atPreferredLevel(e) }))
	edits = s.needed(ctx, at, s.needed(ctx, at, edits, samePath), edit.Edit.SameField)
	return sec.withRisks(ctx, s.Try(ctx, at, edits...).Pod, edits)
}

// IsInherited reports whether an edit is to a field that a pod and its containers both have.
func IsInherited(e edit.Edit) bool {
	return !e.Wanted && slices.ContainsFunc(e.Path, func(s fieldpath.Step) bool { return s.Key == "seccompProfile" || strings.HasPrefix(s.Key, "runAs") })
}

// IsAboutSecurity reports whether a finding refuses a pod's security context, or its
// access to the host.
func IsAboutSecurity(f result.Finding) bool {
	return f.Severity == result.Error && f.Object.Kind != "PersistentVolumeClaim" && (f.Stage == result.StagePodSecurity ||
		f.Stage.IsPolicy() && slices.ContainsFunc([]string{"securityContext", "volumes", "ports", "hostNetwork", "hostPID", "hostIPC"}, f.About))
}

// securityContext reads and edits that of one container of an admitted pod, or of
// the pod itself.
type securityContext struct {
	pod       *check.Pod
	container string
}

// contextsOf lists the containers' contexts, or only that of one that is named.
func contextsOf(pod *check.Pod, only string) (all []securityContext) {
	for _, c := range pod.Result.Containers {
		if only == "" || c.Name == only {
			all = append(all, securityContext{pod, c.Name})
		}
	}
	return all
}

// set gives a field, such as seccompProfile.type, a value.
func (c securityContext) set(field string, value any) edit.Edit {
	e := edit.Edit{Container: c.container, Path: fieldpath.Keys("securityContext").Key(strings.Split(field, ".")...), Value: value}
	if c.container == "" {
		e.Path = fieldpath.Keys("spec").Join(e.Path)
	}
	e.Old = e.Get(c.pod.Admitted.Object.Object)
	return e
}

func (c securityContext) own(field string) any { return c.set(field, nil).Old }

// effective is the container's own value, else the pod's.
func (c securityContext) effective(field string) any {
	if value := c.own(field); value != nil {
		return value
	}
	return securityContext{pod: c.pod}.own(field)
}

func (c securityContext) adds(capability string) bool {
	added, _ := c.own("capabilities.add").([]any)
	return slices.Contains(added, any(capability)) || slices.Contains(added, any("CAP_"+capability))
}

func (c securityContext) hasOtherUser() bool {
	id, _ := c.effective("runAsUser").(int64)
	return id > 0
}

// asksForRoot reports whether the container's author says that it runs as root.
func (c securityContext) asksForRoot() bool {
	return c.effective("runAsUser") == int64(0) || c.effective("runAsNonRoot") == false && !c.hasOtherUser()
}

// dropping adds a capability to those that the container drops.
func (c securityContext) dropping(capability string) edit.Edit {
	e := c.set("capabilities.drop", nil)
	had, _ := e.Get(c.pod.Written()).([]any)
	e.Value, e.Added, e.Old = append(slices.Clone(had), capability), []any{capability}, nil
	return e
}

// Seccomp and AppArmor profiles have the same types.
const (
	unconfined     = string(corev1.SeccompProfileTypeUnconfined)
	runtimeDefault = string(corev1.SeccompProfileTypeRuntimeDefault)
)

// tightening lists every edit that tightens a pod and takes away nothing that it
// plainly needs. A field that containers inherit is there at both levels.
func tightening(pod *check.Pod) (edits []edit.Edit) {
	containers := contextsOf(pod, "")
	// Validation allows a Windows pod only runAsNonRoot.
	linux := pod.Admitted.Pod.Spec.OS == nil || pod.Admitted.Pod.Spec.OS.Name != corev1.Windows
	for _, c := range append(slices.Clone(containers), securityContext{pod: pod}) {
		add := func(possible bool, e edit.Edit) {
			if possible {
				edits = append(edits, e)
			}
		}
		if unprivileged := linux && c.container != "" && c.own("privileged") != true; unprivileged {
			dropped, _ := c.own("capabilities.drop").([]any)
			add(c.own("allowPrivilegeEscalation") == nil && !c.adds("SYS_ADMIN"), c.set("allowPrivilegeEscalation", false))
			add(!slices.Contains(dropped, "ALL"), c.dropping("ALL"))
			add(c.own("privileged") == nil, c.set("privileged", false))
			add(c.own("readOnlyRootFilesystem") == nil, c.set("readOnlyRootFilesystem", true))
		}
		add(c.own("runAsNonRoot") != true && !slices.ContainsFunc(contextsOf(pod, c.container), securityContext.asksForRoot), c.set("runAsNonRoot", true))
		add(linux && c.effective("seccompProfile") == nil, c.set("seccompProfile.type", runtimeDefault))
		for _, field := range []string{"seccompProfile.type", "appArmorProfile.type"} {
			add(c.own(field) == unconfined, c.set(field, runtimeDefault))
		}
	}
	return edits
}

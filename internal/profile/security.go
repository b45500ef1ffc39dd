package profile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
)

var capability = regexp.MustCompile(`^[A-Z_]{1,63}$`)

// securityContext refuses every value that could loosen a pod's.
func (c *checker) securityContext(at fieldpath.Path, s *v1alpha1.SecurityContext) *v1alpha1.SecurityContext {
	if s == nil {
		return nil
	}
	const why = ": a profile may only tighten a security context"
	only := func(key string, given *bool, allowed bool) {
		c.require(given == nil || *given == allowed, at.Key(key), fmt.Sprintf("can only be %v%s", allowed, why))
	}
	only("runAsNonRoot", s.RunAsNonRoot, true)
	only("allowPrivilegeEscalation", s.AllowPrivilegeEscalation, false)
	only("readOnlyRootFilesystem", s.ReadOnlyRootFilesystem, true)
	id := func(key string, given *int64) {
		c.require(given == nil || *given > 0 && *given <= math.MaxInt32, at.Key(key), fmt.Sprintf("must be from 1 to %d%s", math.MaxInt32, why))
	}
	id("runAsUser", s.RunAsUser)
	id("runAsGroup", s.RunAsGroup)
	if s.SeccompProfile != nil {
		c.oneOf(at.Key("seccompProfile", "type"), s.SeccompProfile.Type, runtimeDefault)
	}
	if s.Capabilities != nil {
		for i, name := range s.Capabilities.Drop {
			c.require(capability.MatchString(name), at.Key("capabilities", "drop").Index(i), fmt.Sprintf("is invalid: %q is not a capability, such as ALL or NET_RAW", name))
		}
	}
	return s
}

const runtimeDefault = string(corev1.SeccompProfileTypeRuntimeDefault)

// secure tightens the containers, then the pod. So a container's rule chooses its
// user before the pod's does.
func (t *tailor) secure() {
	if !slices.ContainsFunc(t.profiles, (*Profile).secures) {
		return
	}
	containers := containersOf(t.Pod)
	for _, p := range t.profiles {
		for _, r := range p.rules {
			for _, c := range containers {
				if r.security != nil && r.matches(c) {
					securing{t, p, c}.tighten(r.security)
				}
			}
		}
	}
	for _, p := range t.profiles {
		if p.security != nil {
			securing{t, p, nil}.tighten(p.security)
		}
	}
}

func (p *Profile) secures() bool {
	return p.security != nil || slices.ContainsFunc(p.rules, func(r rule) bool { return r.security != nil })
}

// securing is one profile at work on one security context.
type securing struct {
	*tailor
	profile *Profile
	// container is nil for the pod's own.
	container *container
}

// path is the place of a field below the pod's spec.
func (s securing) path(keys ...string) fieldpath.Path {
	var at fieldpath.Path
	if s.container != nil {
		at = fieldpath.Keys(s.container.list).Index(s.container.index)
	}
	return at.Key("securityContext").Key(keys...)
}

func (s securing) own(keys ...string) any {
	value, _ := s.path(keys...).Get(s.Pod["spec"])
	return value
}

// effective is the container's value, else the pod's.
func (s securing) effective(keys ...string) any {
	if value := s.own(keys...); value != nil {
		return value
	}
	return securing{tailor: s.tailor}.own(keys...)
}

// name is the field as the record of changes and warnings have it.
func (s securing) name(keys ...string) string {
	at := s.path(keys...)
	if s.container != nil {
		at[1] = fieldpath.Step{Kind: fieldpath.ByName, Key: s.container.name}
	}
	return at.String()
}

// put sets a field to a single value, unless there is an obstacle.
func (s securing) put(obstacle string, value any, keys ...string) {
	old, by := s.own(keys...), s.profile.Ref.String()
	switch {
	case old == value:
	case obstacle != "":
		s.warn(by, "%s leaves %s as it is: %s", by, s.name(keys...), obstacle)
	default:
		change := FieldChange{By: by, Field: s.name(keys...), To: fmt.Sprint(value)}
		if old != nil {
			change.From = fmt.Sprint(old)
		}
		s.set(s.path(keys...), value)
		s.Changes = append(s.Changes, change)
	}
}

func (s securing) tighten(want *v1alpha1.SecurityContext) {
	if s.own("privileged") == true {
		s.warn(s.profile.Ref.String(), "%s leaves %s as it is: the container is privileged", s.profile.Ref, s.name())
		return
	}
	if want.RunAsNonRoot != nil {
		s.put(when(s.wouldRunAsRoot(), "a container runs as user 0, and would not start"), true, "runAsNonRoot")
	}
	// Validation allows a Windows pod none of the other fields.
	if mapAt(s.Pod, "spec", "os")["name"] == string(corev1.Windows) {
		return
	}
	if want.RunAsUser != nil && s.effective("runAsUser") == nil {
		s.put("", *want.RunAsUser, "runAsUser")
	}
	if want.RunAsGroup != nil && s.effective("runAsGroup") == nil {
		s.put("", *want.RunAsGroup, "runAsGroup")
	}
	// A profile on the node may be stricter than the runtime's.
	if want.SeccompProfile != nil && s.effective("seccompProfile", "type") != string(corev1.SeccompProfileTypeLocalhost) {
		s.put(when(s.hasSeccompAnnotation(), "the pod's seccomp annotation names another profile"), runtimeDefault, "seccompProfile", "type")
	}
	if want.AllowPrivilegeEscalation != nil {
		added, _ := s.own("capabilities", "add").([]any)
		admin := slices.Contains(added, any("SYS_ADMIN")) || slices.Contains(added, any("CAP_SYS_ADMIN"))
		s.put(when(admin, "the container adds the capability SYS_ADMIN"), false, "allowPrivilegeEscalation")
	}
	if want.ReadOnlyRootFilesystem != nil {
		s.put("", true, "readOnlyRootFilesystem")
	}
	if want.Capabilities != nil {
		s.drop(want.Capabilities.Drop)
	}
}

func (s securing) drop(names []string) {
	dropped, _ := s.own("capabilities", "drop").([]any)
	longer := slices.Clip(dropped)
	for _, name := range names {
		if !slices.Contains(longer, any(name)) {
			longer = append(longer, name)
		}
	}
	if len(longer) > len(dropped) {
		s.set(s.path("capabilities", "drop"), longer)
		s.Changes = append(s.Changes, FieldChange{By: s.profile.Ref.String(), Field: s.name("capabilities", "drop")})
	}
}

// wouldRunAsRoot reports whether runAsNonRoot here would reach a container whose
// user is 0.
func (s securing) wouldRunAsRoot() bool {
	if s.container != nil {
		return fmt.Sprint(s.effective("runAsUser")) == "0"
	}
	return slices.ContainsFunc(containersOf(s.Pod), func(c *container) bool {
		each := securing{s.tailor, s.profile, c}
		return each.own("runAsNonRoot") == nil && each.wouldRunAsRoot()
	})
}

// hasSeccompAnnotation tells the old annotation, which validation wants to agree
// with the field.
func (s securing) hasSeccompAnnotation() bool {
	key := corev1.SeccompPodAnnotationKey //nolint:staticcheck // servers still validate it
	if s.container != nil {
		key = corev1.SeccompContainerAnnotationKeyPrefix + s.container.name //nolint:staticcheck // as above
	}
	value, _ := mapAt(s.Pod, "metadata", "annotations")[key].(string)
	return value != "" && !strings.HasSuffix(value, "/default")
}

func when(holds bool, obstacle string) string {
	if holds {
		return obstacle
	}
	return ""
}

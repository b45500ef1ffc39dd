package live

import (
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/result"
)

// subject matches all up to the reason of a refusal: what a controller says first,
// then the object's name or the webhook's.
var subject = regexp.MustCompile(`(?s)^.*?(?:" is (forbidden|invalid): |webhook "([^"]*)"(?: denied the request)?: )`)

// stages are told by how a reason starts, since names come later in it.
var stages = []struct {
	start *regexp.Regexp
	stage result.Stage
}{
	{regexp.MustCompile(`^ValidatingAdmissionPolicy `), result.StageVAP},
	{regexp.MustCompile(`^violates PodSecurity `), result.StagePodSecurity},
	{regexp.MustCompile(`^(failed|exceeded) quota: `), result.StageQuota},
	{regexp.MustCompile(`^\[?\S+ (\S+ usage per |max limit to request ratio )`), result.StageLimitRange},
	{regexp.MustCompile(`^[^"]*service account `), result.StageServiceAccount},
	{regexp.MustCompile(`^no PriorityClass `), result.StagePriority},
	{regexp.MustCompile(`^pod rejected: .*RuntimeClass`), result.StageRuntimeClass},
}

// StageOf tells from a server's message which stage refused an object.
func StageOf(message string) result.Stage {
	switch m := subject.FindStringSubmatch(message); {
	case m == nil && strings.Contains(message, " cannot be handled as a "):
		return result.StageValidation
	case m == nil:
	case strings.HasSuffix(m[2], "gatekeeper.sh"):
		return result.StageGatekeeper
	case strings.Contains(m[2], ".kyverno."):
		return result.StageKyverno
	case m[2] == "":
		for _, s := range stages {
			if s.start.MatchString(message[len(m[0]):]) {
				return s.stage
			}
		}
		if m[1] == "invalid" {
			return result.StageValidation
		}
	}
	return result.StageServer
}

// Refusal is a server's or a controller's message as a finding.
func Refusal(message string) result.Finding {
	message = controllersWords.ReplaceAllString(message, "")
	f := result.Finding{Stage: StageOf(message), Severity: result.Error, Message: message, Origin: result.InCluster}
	if f.Stage == result.StageQuota {
		f.Violations = quota.ViolationsIn(message)
	}
	f.Containers = result.ContainersOf(f.Violations)
	for _, m := range namedContainers.FindAllStringSubmatch(message, -1) {
		f.Containers = append(f.Containers, containerName.FindAllString(m[1], -1)...)
	}
	f.Containers = result.Distinct(f.Containers)
	return f
}

var (
	// controllersWords matches what an event has before the server's message.
	controllersWords = regexp.MustCompile(`^.*?(?:[eE]rror creating(?: job)?: | failed error: )(?:failed to create PVC \S+: )?`)
	// namedContainers matches `container <a>` and `containers "a", "b"`.
	namedContainers = regexp.MustCompile(`[cC]ontainers? ((?:["'<][a-z0-9][-a-z0-9]*["'>](?:, )?)+)`)
	containerName   = regexp.MustCompile(`[a-z0-9][-a-z0-9]*`)
	digits          = regexp.MustCompile(`\d[\w.]*`)
	// ruleNames finds the names of the policies in each engine's refusal.
	ruleNames = map[result.Stage]*regexp.Regexp{
		result.StageVAP:        regexp.MustCompile(`^ValidatingAdmissionPolicy '([^']+)'`),
		result.StageGatekeeper: regexp.MustCompile(`(?m)^\[([^\] ]+)\] `),
		result.StageKyverno:    regexp.MustCompile(`(?m)(?:^|Policy )([a-z0-9][-.a-z0-9]*)(?::$| failed)`),
	}
)

// reasonIn is a message without its subject, whose name may be a generated one.
func reasonIn(message string) string { return subject.ReplaceAllString(message, "") }

// Explains reports whether predicted findings say all that a refusal does. A
// policy is matched by its name, and any other rule by its words without the amounts.
func Explains(predicted []result.Finding, refusal result.Finding) bool {
	predicted = slices.DeleteFunc(slices.Clone(predicted), func(f result.Finding) bool { return f.Severity != result.Error || f.Stage != refusal.Stage })
	reason := reasonIn(refusal.Message)
	if pattern := ruleNames[refusal.Stage]; pattern != nil {
		names := pattern.FindAllStringSubmatch(reason, -1)
		return len(names) > 0 && !slices.ContainsFunc(names, func(name []string) bool {
			return !slices.ContainsFunc(predicted, func(f result.Finding) bool { return f.Rule == name[1] })
		})
	}
	return slices.ContainsFunc(predicted, func(f result.Finding) bool {
		return strings.Contains(digits.ReplaceAllString(f.Message, "#"), digits.ReplaceAllString(strings.Trim(reason, "[]"), "#"))
	})
}

// Unpredicted lists the containers that a refusal names and a pod's result lacks.
func Unpredicted(pod *result.Pod, refusal result.Finding) []string {
	return slices.DeleteFunc(slices.Clone(refusal.Containers), func(name string) bool {
		return slices.ContainsFunc(pod.Containers, func(c result.Container) bool { return c.Name == name })
	})
}

var failedCall = regexp.MustCompile(`failed calling webhook "([^"]+)"`)

// FailedWebhook names the webhook that a server could not call, if the message is of one.
func FailedWebhook(message string) string {
	if m := failedCall.FindStringSubmatch(message); m != nil {
		return m[1]
	}
	return ""
}

// LacksRoom reports whether the scheduler's message says that some node would take
// the pod but for its free resources.
func LacksRoom(message string) bool {
	message, _, _ = strings.Cut(message, "preemption:")
	return strings.Contains(message, " Insufficient ") || strings.Contains(message, " Too many pods")
}

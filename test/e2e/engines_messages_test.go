package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

var (
	// wrapping is what the API server and Kyverno put before a policy's message.
	wrapping = regexp.MustCompile(`(?s)^.*?(denied (the )?request|is forbidden): (ValidatingAdmissionPolicy .*? denied request: |mutation policy \S+ error: )?` +
		`|^Validation failed for ValidatingAdmissionPolicy '\S+' with binding '\S+': |^policy [a-z0-9-]+\.|^Internal error occurred: `)
	mutationErrors = regexp.MustCompile(`(?s)^Resource: .*?, Errors: \[(.*)\]$`)
	nextComplaint  = regexp.MustCompile(`\n(\[)|;? (Policy [a-z0-9-]+( failed| error)?: )`)
	// notAComplaint is a warning of the API server's own, or Kyverno's word that a rule passed.
	notAComplaint = regexp.MustCompile(`^(spec|metadata)\.|passed\.?$`)
)

// complaintsIn splits a refusal into the messages of the policies.
func complaintsIn(refusal string) []string {
	text := mutationErrors.ReplaceAllString(wrapping.ReplaceAllString(refusal, ""), "$1")
	var byPolicy map[string]map[string]string
	if _, list, found := strings.Cut(text, "was blocked due to the following policies"); !found || yaml.Unmarshal([]byte(list), &byPolicy) != nil {
		return strings.Split(nextComplaint.ReplaceAllString(text, "\x00$1$2"), "\x00")
	}
	var complaints []string
	for _, rules := range byPolicy {
		for rule, message := range rules {
			complaints = append(complaints, rule+": "+message)
		}
	}
	return complaints
}

func says(f result.Finding, complaint string) bool {
	return strings.HasSuffix(inOrder(steady(f.Message)), inOrder(steady(complaint)))
}

// inOrder takes out of a message what Kyverno draws from a map: the order of failed
// Pod Security checks, and which of a pattern's variables fails first.
func inOrder(message string) string {
	message, _, _ = strings.Cut(message, "failed to resolve element.")
	parts := strings.Split(message, "(Forbidden reason: ")
	slices.Sort(parts[1:])
	return strings.Join(parts, "")
}

// refusalDifference wants a finding for each of the server's complaints. The server
// gives the answer of one webhook, so it must list only the findings of that one.
func (d deployment) refusalDifference(findings []result.Finding, policies []*manifest.Object) string {
	// A rule that podtailor could not decide may be the one that the server names.
	inDoubt := slices.ContainsFunc(findings, func(f result.Finding) bool { return f.Severity == result.Undecided })
	first := findings[slices.IndexFunc(findings, func(f result.Finding) bool { return f.Severity == result.Error })]
	if first.Stage == result.StageValidation && slices.Equal(faultsIn(steady(first.Message)), faultsIn(steady(d.refusal))) {
		return ""
	}
	complaints := complaintsIn(d.refusal)
	for _, complaint := range complaints {
		if !inDoubt && !slices.ContainsFunc(findings, func(f result.Finding) bool { return says(f, complaint) }) {
			return fmt.Sprintf("other message: the server refuses the %s with %q, and podtailor says %q", d.last.GetKind(), complaint, messagesOf(findings))
		}
	}
	if strings.Contains(d.refusal, "unable to expand object") { // Gatekeeper then says nothing else.
		return ""
	}
	for _, f := range findings {
		same := f.Object.Kind == d.last.GetKind() || f.Object.Kind == "" && d.last.GetKind() == "Pod"
		if f.Severity == result.Error && same && strings.Contains(d.refusal, `"`+sharedWebhook(policyOf(f, policies))+`" denied`) &&
			!slices.ContainsFunc(complaints, func(complaint string) bool { return says(f, complaint) }) {
			return fmt.Sprintf("other message: podtailor says %q, and the server only %q", f.Message, complaints)
		}
	}
	return ""
}

// warningDifference allows podtailor to warn of what a cluster only audits.
func (d deployment) warningDifference(findings []result.Finding, policies []*manifest.Object) string {
	var warnings []string
	for _, warning := range d.warnings {
		if notAComplaint.MatchString(warning) {
			continue
		}
		complaint := wrapping.ReplaceAllString(warning, "")
		warnings = append(warnings, complaint)
		// Of a policy's warnings about a workload and about its pod, podtailor keeps the first.
		if !slices.ContainsFunc(findings, func(f result.Finding) bool {
			return says(f, complaint) || f.Object.Kind != "" && strings.Contains(warning, f.Rule)
		}) {
			return fmt.Sprintf("other message: the server warns %q, and podtailor %q", warning, messagesOf(findings))
		}
	}
	for _, f := range findings {
		p := policyOf(f, policies)
		if p != nil && warns.MatchString(streamOf(p)) && !slices.ContainsFunc(warnings, func(warning string) bool { return says(f, warning) }) {
			return fmt.Sprintf("other message: podtailor warns %q, and the server %q", f.Message, warnings)
		}
	}
	return ""
}

var (
	warns = regexp.MustCompile(`"enforcementAction":"warn"|"emitWarning":true|"Warn"`)
	// mayBeElsewhere matches a policy that Kyverno need not run in its shared webhooks.
	mayBeElsewhere = regexp.MustCompile(`"(Ignore|matchConditions|namespaceSelector|objectSelector|timeoutSeconds|Exact|mutate|generate|validatingAdmissionPolicy)"`)
)

// sharedWebhook names the webhook that is sure to run a policy, if there is one.
func sharedWebhook(p *manifest.Object) string {
	switch {
	case p == nil:
	case p.Group() == "constraints.gatekeeper.sh":
		return "validation.gatekeeper.sh"
	case mayBeElsewhere.MatchString(streamOf(p)):
	case p.Group() == "kyverno.io":
		return "validate.kyverno.svc-fail"
	case p.GetKind() == "ValidatingPolicy":
		return "vpol.validate.kyverno.svc-fail"
	}
	return ""
}

func policyOf(f result.Finding, policies []*manifest.Object) *manifest.Object {
	if i := slices.IndexFunc(policies, func(p *manifest.Object) bool { return isPolicy(p) && p.GetName() == f.Rule }); i >= 0 {
		return policies[i]
	}
	return nil
}

func messagesOf(findings []result.Finding) []string {
	var messages []string
	for _, f := range findings {
		messages = append(messages, f.Message)
	}
	return messages
}

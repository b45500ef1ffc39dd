package report

import (
	"fmt"
	"regexp"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// notInAKind keeps a summary free of markup, since formats write it as it is.
var notInAKind = regexp.MustCompile(`[^A-Za-z0-9]+`)

// gaps says what a summary's verdicts leave out, in sentences that each follow a space.
func gaps(r *result.Result) (text string) {
	var kinds []string
	for _, same := range largestFirst(result.GroupBy(r.NotPredicted, func(ref result.Ref) string { return ref.Kind })) {
		kinds = append(kinds, plural(len(same), notInAKind.ReplaceAllString(same[0].Kind, "?")))
	}
	if len(kinds) > 0 {
		text = " Not predicted: " + some(kinds) + "."
	}
	pods := map[result.GapReason]int{}
	for _, pod := range r.Pods {
		for _, same := range result.GroupBy(pod.Gaps, func(gap result.Gap) result.GapReason { return gap.Reason }) {
			pods[same[0].Reason]++
		}
	}
	var parts []string
	say := func(reason result.GapReason, what string) {
		if pods[reason] > 0 {
			parts = append(parts, fmt.Sprintf("%s %s", plural(pods[reason], "pod"), what))
		}
	}
	say(result.Guessed, "guessed")
	say(result.Learnt, "learnt from examples")
	say(result.UnknownWebhook, "selected by an unknown webhook")
	say(result.UnknownVersion, "of an unknown producer version")
	if len(parts) > 0 {
		text += " Not certain: " + strings.Join(parts, ", ") + "."
	}
	return text
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

const (
	// fewErrors are printed whole, if they take no more than fewErrorLines.
	fewErrors, fewErrorLines = 10, 50
	// mostErrorLines is what more errors may take, at one line for each cause.
	mostErrorLines = 15
)

// Errors words the inputs that could not be checked and are not waived: each in
// full where they are few or all are asked for, else by cause.
func Errors(r *result.Result, all bool) []string {
	messages := r.StandingErrors()
	faults, unreachable := failuresOf(r)
	if all || len(messages) <= fewErrors && strings.Count(strings.Join(messages, "\n"), "\n") < fewErrorLines {
		return messages
	}
	var lines []string
	for _, same := range faults {
		lines = append(lines, faultText(same))
	}
	lines = firstFew(lines, mostErrorLines, "error")
	if len(unreachable) > 0 {
		lines = append(lines, unreachableText(unreachable), "such as "+oneLine(unreachable[0].Reason))
	}
	return append(lines, "--all lists every error in full")
}

// failuresOf gives an app for each error that stands. Those with a fault of
// their own are grouped by it.
func failuresOf(r *result.Result) (faults [][]result.App, unreachable []result.App) {
	apps := map[string]result.App{}
	for _, app := range slices.Backward(r.Apps) {
		apps[app.Reason] = app
	}
	var broken []result.App
	for _, message := range r.StandingErrors() {
		app := apps[message]
		if app.Reason = message; app.Unreachable != "" {
			unreachable = append(unreachable, app)
		} else {
			broken = append(broken, app)
		}
	}
	return largestFirst(result.GroupBy(broken, func(app result.App) string { return cmp.Or(app.Cause, app.Reason) })), unreachable
}

// faultText spells out the first of the apps that one fault breaks.
func faultText(apps []result.App) string {
	text := oneLine(apps[0].Reason)
	if len(apps) == 1 {
		return text
	}
	var names []string
	for _, app := range apps[1:] {
		names = append(names, cmp.Or(app.Name, app.Origin.String()))
	}
	return fmt.Sprintf("%s; likewise %s: %s", text, plural(len(names), "more app"), some(nonEmpty(names)))
}

func unreachableText(apps []result.App) string {
	return plural(len(apps), "input") + " could not be fetched, from " + hosts(apps)
}

// hosts names where most of the apps could not be fetched from.
func hosts(apps []result.App) string {
	var names []string
	for _, same := range largestFirst(result.GroupBy(apps, func(app result.App) string { return app.Unreachable })) {
		names = append(names, same[0].Unreachable)
	}
	return some(names)
}

// coverage says how many apps were checked, and why the others were not.
func coverage(r *result.Result) string {
	counts := map[result.AppStatus]int{}
	var unreachable []result.App
	for _, app := range r.Apps {
		if app.Status == result.AppFailed && app.Unreachable != "" {
			unreachable = append(unreachable, app)
		} else {
			counts[app.Status]++
		}
	}
	var parts []string
	say := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	say(counts[result.AppChecked], "checked")
	say(counts[result.AppUndecided], "undecided")
	say(counts[result.AppNotDeployed], "not deployed")
	say(counts[result.AppFailed], "failed")
	say(len(unreachable), "could not be fetched ("+hosts(unreachable)+")")
	if len(r.Apps) < 2 && len(passedOver(r)) == 0 {
		return ""
	}
	return plural(len(r.Apps), "app") + ": " + strings.Join(parts, ", ") + "."
}

// passedOver lists the apps that were not checked, and that no error or finding
// speaks of.
func passedOver(r *result.Result) []result.App {
	return slices.DeleteFunc(slices.Clone(r.Apps), func(app result.App) bool {
		return app.Status != result.AppNotDeployed && app.Waived == ""
	})
}

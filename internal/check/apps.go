package check

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// listApps fills in the result's apps, and an error for each that failed. The
// sources and charts of one declaration count as one app.
func (r *Run) listApps(isRuleFile func(string) bool) {
	var entries []result.App
	parts := map[result.App][]*source.App{}
	for _, app := range r.Apps {
		if errs := r.failures[app]; errs != nil {
			app = new(*app)
			app.Err, app.Kind = errors.Join(append([]error{app.Err}, errs...)...), cmp.Or(app.Kind, source.KindManifests)
		}
		// One without a kind only carries notes, or copies of rules.
		if app.Kind == "" || isOnlyRules(app, isRuleFile) {
			continue
		}
		entry := result.App{Name: shownName(app), Kind: app.Kind, Cluster: app.Cluster, Origin: app.Origin}
		if entry.Origin.File == "" {
			entry.Origin.File = app.Path
		}
		if parts[entry] == nil {
			entries = append(entries, entry)
		}
		parts[entry] = append(parts[entry], app)
	}
	var failures []string
	for _, entry := range entries {
		entry = withStatus(entry, parts[entry])
		if r.Result.Apps = append(r.Result.Apps, entry); entry.Status == result.AppFailed {
			failures = append(failures, entry.Reason)
		}
	}
	// Two clusters may deploy one broken app.
	r.Result.Errors = result.Distinct(append(failures, r.Result.Errors...))
}

func shownName(app *source.App) string { return cmp.Or(app.Name, app.Path, app.Kind) }

func withStatus(entry result.App, parts []*source.App) result.App {
	var failures []error
	var doubts []string
	for _, part := range parts {
		failures = append(failures, source.Failures(part.Err)...)
		for _, f := range part.Findings {
			if f.Severity == result.Undecided {
				doubts = append(doubts, f.Message)
			}
		}
	}
	switch {
	case parts[0].NotDeployed != "" && !parts[0].MaybeDeployed:
		entry.Status, entry.Reason = result.AppNotDeployed, parts[0].NotDeployed
	case len(failures) > 0:
		entry.Status, entry.Reason = result.AppFailed, errors.Join(failures...).Error()
		entry.Cause, entry.Unreachable = causeOf(failures), source.Unreachable(errors.Join(failures...))
		if first, ok := errors.AsType[*source.Failure](failures[0]); ok {
			entry.Origin = first.Origin
		}
	case len(doubts) > 0:
		entry.Status, entry.Reason = result.AppUndecided, strings.Join(result.Distinct(doubts), "\n")
	default:
		entry.Status = result.AppChecked
	}
	return entry
}

func causeOf(failures []error) string {
	causes := slices.Clone(failures)
	for i, err := range causes {
		if failure, ok := errors.AsType[*source.Failure](err); ok {
			causes[i] = failure.Cause
		}
	}
	return errors.Join(causes...).Error()
}

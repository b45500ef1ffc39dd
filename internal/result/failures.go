package result

import "slices"

// StandingErrors returns the Errors that set the exit code: all but those whose
// failed apps are all waived, and those that an earlier commit has too.
func (r *Result) StandingErrors() []string {
	waived := map[string]bool{}
	for _, app := range r.Apps {
		if app.Status == AppFailed {
			soFar, seen := waived[app.Reason]
			waived[app.Reason] = app.Waived != "" && (soFar || !seen)
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Errors), func(message string) bool {
		return waived[message] || r.Since != nil && r.Since.Known[message]
	})
}

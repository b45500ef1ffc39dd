package fix

import (
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/result"
)

// Helps reports whether any error that stands is of a kind that Run can cure.
func Helps(r *result.Result) bool {
	for pod, f := range r.All() {
		if f.Severity != result.Error || f.Waived != "" {
			continue
		}
		switch f.Stage {
		case result.StageScheduler, result.StageValues, result.StageQuantity, result.StageCapacity:
			return true
		default:
			if pod != nil && (f.About("resources") || remedy.IsAboutSecurity(*f) || f.Stage.IsPolicy() && f.About("image")) {
				return true
			}
		}
	}
	return false
}

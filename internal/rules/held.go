package rules

import (
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// Holds reports whether the cluster is known to have stored an object, so that a
// fault in it is not the user's to mend first.
func (s *Set) Holds(o *manifest.Object) bool {
	return o.Origin == result.InCluster || s.file != "" && o.Origin.File == s.file
}

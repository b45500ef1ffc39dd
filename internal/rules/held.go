package rules

import (
	"slices"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// Holds reports whether the cluster is known to have stored an object, so that a
// fault in it is not the user's to mend first.
func (s *Set) Holds(o *manifest.Object) bool {
	return o.Origin == result.InCluster || s.file != "" && o.Origin.File == s.file
}

// Without returns the set less one object.
func (s *Set) Without(o *manifest.Object) *Set {
	out := *s
	out.objects = slices.DeleteFunc(slices.Clone(s.objects), func(other *manifest.Object) bool { return identityOf(other) == identityOf(o) })
	return out.With()
}

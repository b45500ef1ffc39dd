package producer

import (
	"cmp"
	"fmt"
	"regexp"

	"k8s.io/apimachinery/pkg/util/version"
)

// versionTag matches tags as projects write them: v1.2.3, release-0.25.3, 1.30-distroless.
var versionTag = regexp.MustCompile(`^(?:[a-z][a-z-]*-)?v?([1-9]\d{0,8}|0)(\.\d{1,9})(\.\d{1,9})?(?:[-+_].*)?$`)

// versionIn gives the version in a tag as three numbers, or nothing.
func versionIn(tag string) string {
	m := versionTag.FindStringSubmatch(tag)
	if m == nil {
		return ""
	}
	return m[1] + m[2] + cmp.Or(m[3], ".0")
}

// settleVersion takes the first version that something tells, and records what
// is assumed about it.
func (r *run) settleVersion() string {
	found := r.catalogue.versions[r.name]
	if found == "" && r.operator.object != nil {
		_, tag := splitImage(r.operator.container.Image)
		found = cmp.Or(versionIn(tag), versionIn(r.operator.object.GetLabels()["app.kubernetes.io/version"]))
	}
	for _, from := range r.Version.From {
		if found == "" {
			text, _ := r.scope.Render(from).(string)
			found = versionIn(text)
		}
	}
	newest, oldest := versionIn(r.Version.Assume), versionIn(r.Version.Oldest)
	switch {
	case found == "" && newest != "":
		r.guesses = append(r.guesses, fmt.Sprintf("%s is taken to be version %s; state yours with --producer %s=VERSION", r.Title, newest, r.name))
		return newest
	case found == "":
	case newest != "" && version.MustParseGeneric(found).GreaterThan(version.MustParseGeneric(newest)):
		r.guesses = append(r.guesses, fmt.Sprintf("%s %s is taken to act like %s, the newest version that podtailor knows", r.Title, found, newest))
	case oldest != "" && version.MustParseGeneric(found).LessThan(version.MustParseGeneric(oldest)):
		r.guesses = append(r.guesses, fmt.Sprintf("%s %s is taken to act like %s, the oldest version that podtailor knows", r.Title, found, oldest))
	}
	return found
}

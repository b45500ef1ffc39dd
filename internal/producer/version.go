package producer

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"

	"podtailor.dev/podtailor/internal/producer/format"
)

// settleVersion takes the first version that something tells, and records what
// is assumed about it.
func (ev *evaluation) settleVersion() string {
	found := ev.catalogue.versions[ev.name]
	if found == "" && ev.operator.object != nil {
		_, tag := format.SplitImage(ev.operator.container.Image)
		found = cmp.Or(format.VersionIn(tag), format.VersionIn(ev.operator.object.GetLabels()["app.kubernetes.io/version"]))
	}
	for _, from := range ev.Version.From {
		if found == "" {
			text, _ := ev.scope.Render(from).(string)
			found = format.VersionIn(text)
		}
	}
	newest, oldest := format.VersionIn(ev.Version.Assume), format.VersionIn(ev.Version.Oldest)
	switch {
	case found == "" && newest != "":
		ev.versionNotes = append(ev.versionNotes, fmt.Sprintf("%s is taken to be version %s; state yours with --producer %s=VERSION", ev.Title, newest, ev.name))
		return newest
	case found == "":
	case newest != "" && version.MustParseGeneric(found).GreaterThan(version.MustParseGeneric(newest)):
		ev.versionNotes = append(ev.versionNotes, fmt.Sprintf("%s %s is taken to act like %s, the newest version that podtailor knows", ev.Title, found, newest))
	case oldest != "" && version.MustParseGeneric(found).LessThan(version.MustParseGeneric(oldest)):
		ev.versionNotes = append(ev.versionNotes, fmt.Sprintf("%s %s is taken to act like %s, the oldest version that podtailor knows", ev.Title, found, oldest))
	}
	return found
}

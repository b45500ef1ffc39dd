package producer

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/result"
)

// settleVersion takes the first version that something tells, and records what
// is assumed about it.
func (ev *evaluation) settleVersion() (found string, isAssumed bool) {
	found = ev.catalogue.versions[ev.name]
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
	assumed := format.VersionIn(ev.Version.Assume)
	if found == "" {
		if assumed != "" {
			ev.basis.assumptions = []string{fmt.Sprintf("%s is assumed to be version %s; state yours with --producer %s=VERSION", ev.Title, assumed, ev.name)}
		}
		return assumed, true
	}
	var known []*version.Version
	for _, text := range append([]string{ev.Version.Assume, ev.Version.Oldest}, ev.Evidence.Read...) {
		if v, err := version.ParseGeneric(format.VersionIn(text)); err == nil {
			known = append(known, v)
		}
	}
	stated, nearest, end := version.MustParseGeneric(found), (*version.Version)(nil), ""
	slices.SortFunc(known, func(a, b *version.Version) int { return slices.Compare(a.Components(), b.Components()) })
	switch {
	case len(known) > 0 && stated.LessThan(known[0]):
		nearest, end = known[0], "oldest"
	case len(known) > 0 && stated.GreaterThan(known[len(known)-1]):
		nearest, end = known[len(known)-1], "newest"
	default:
		return found, false
	}
	ev.basis.assumptions = []string{fmt.Sprintf("%s %s is assumed to act like %s, the %s version that podtailor knows", ev.Title, found, nearest, end)}
	if stated.Major() != nearest.Major() || stated.Minor() != nearest.Minor() {
		ev.basis.gaps = []result.Gap{{Reason: result.UnknownVersion, Name: ev.name}}
	}
	return found, false
}

package report

import (
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// fieldCures gives each setting that some findings ask for once, with what it sets.
func (p *page) fieldCures(findings ...result.Finding) {
	var all []result.FieldSetting
	for _, f := range findings {
		all = append(all, f.Settings...)
	}
	all = result.Distinct(all)
	for _, same := range result.GroupBy(all, func(s result.FieldSetting) result.FieldSetting { s.Container = ""; return s }) {
		s, whose := same[0].Setting, whoseField(same)
		switch {
		case s.Route != result.RouteNone:
			text := s.Path
			if s.File != "" {
				text += "   in " + s.File
			}
			if same[0].Image != "" || !strings.Contains(s.Path, "["+same[0].Container+"]") {
				text += "   for " + whose
			}
			p.row(green, "set it at", plain, text+"\n"+s.Note)
		// A container's own field does as well as the pod's.
		case same[0].Container != "" || !slices.ContainsFunc(all, func(other result.FieldSetting) bool { return other.Field == same[0].Field && other.Container != "" }):
			p.row(faint, "no setting", plain, "for "+whose+"\n"+s.Note)
		}
	}
}

// whoseField gives "the image nginx of container web", or "the pod's tolerations".
func whoseField(same []result.FieldSetting) string {
	var names []string
	for _, s := range same {
		names = append(names, s.Container)
	}
	what := strings.TrimSpace(same[0].Field + " " + same[0].Image)
	switch names = nonEmpty(names); len(names) {
	case 0:
		return "the pod's " + what
	case 1:
		return "the " + what + " of container " + names[0]
	}
	return "the " + what + " of containers " + some(names)
}

// whyItStands says what else is known of why a finding stands.
func whyItStands(f *result.Finding) (lines []string) {
	if cause := f.CausedBy; cause != nil {
		lines = append(lines, fmt.Sprintf("the mutator %s (%s) causes this", cause.Mutator, cause.Origin), cause.Cure)
	}
	lead := "the most goes to "
	for _, share := range f.Heaviest {
		lines, lead = append(lines, lead+share.String()), "then to "
	}
	return nonEmpty(lines)
}

// fields writes the settings that explain gives for one container, or for the pod.
func (p *page) fields(pod *result.Pod, container string) {
	for _, f := range pod.Fields {
		text := "no setting: " + f.Setting.Note
		if f.Setting.Route != result.RouteNone {
			text = "set it at " + f.Setting.Path
		}
		if f.Setting.File != "" {
			text += " in " + f.Setting.File
		}
		switch {
		case f.Container != container:
		case f.Image != "":
			p.detail(plain, f.Field, f.Image, text)
		default:
			p.detail(plain, f.Field, text, "")
		}
	}
}

package report

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

func blamed(pod *result.Pod) map[string]bool {
	names := map[string]bool{}
	for _, f := range pod.Findings {
		for _, c := range pod.Blamed(&f) {
			names[c.Name] = true
		}
	}
	return names
}

// makers says who added the containers that a broken pod's findings speak of,
// and who else changed the pod.
func (p *page) makers(pod *result.Pod) {
	named := blamed(pod)
	for _, f := range pod.Findings {
		for _, name := range f.Containers {
			named[name] = true
		}
	}
	added := slices.DeleteFunc(slices.Clone(pod.Containers), func(c result.Container) bool {
		return c.AddedBy == "" || pod.MadeBy != "" || !named[c.Name]
	})
	for _, change := range pod.Changes {
		if !slices.ContainsFunc(added, func(c result.Container) bool { return c.AddedBy == change.By }) {
			p.row(faint, "changed by", plain, briefly(change))
		}
	}
	for _, c := range added {
		p.row(faint, "added by", plain, c.AddedBy+": container "+c.Name)
	}
}

// cures gives each setting of the blamed containers once.
func (p *page) cures(pod *result.Pod) {
	var settings []result.Setting
	containers, isBlamed := map[result.Setting][]string{}, blamed(pod)
	for _, c := range pod.Containers {
		if isBlamed[c.Name] && c.Setting != nil {
			settings, containers[*c.Setting] = append(settings, *c.Setting), append(containers[*c.Setting], c.Name)
		}
	}
	for _, s := range result.Distinct(settings) {
		names := containers[s]
		whose := "for container " + names[0]
		if len(names) > 1 {
			whose = "for containers " + some(names)
		}
		if s.Route == result.RouteNone {
			p.row(faint, "no setting", plain, whose+"\n"+s.Note)
			continue
		}
		text := s.Path
		if s.File != "" {
			text += "   in " + s.File
		}
		if len(isBlamed) > len(names) && !strings.Contains(s.Path, "["+names[0]+"]") {
			text += "   " + whose
		}
		p.row(green, "set it at", plain, text+"\n"+s.Note)
	}
}

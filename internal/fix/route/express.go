package route

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/image"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting"
	"podtailor.dev/podtailor/internal/yamledit"
)

// isClusterWide reports whether only a ClusterPodProfile may make a part's edits:
// they decide what runs, or which rules apply to it.
func (p *Part) isClusterWide() bool {
	field := p.Field()
	return slices.Contains([]string{"image", "labels", "annotations", "imagePullSecrets"}, field[len(field)-1].Key)
}

// beyondProfiles says why no profile can make a part's edits, or nothing.
func (p *Part) beyondProfiles() string {
	for _, e := range p.Edits {
		if slices.Contains([]string{"fsGroup", "supplementalGroups", "privileged"}, e.Path[len(e.Path)-1].Key) ||
			slices.Contains(e.Path, fieldpath.Step{Key: "appArmorProfile"}) {
			return "a profile cannot set " + e.Name()
		}
	}
	return ""
}

// inProfile gives the fields of a profile that make the edits of some parts of one
// pod. Of the routes, only this file knows what a field of a pod means.
func inProfile(parts []*Part) (fields []yamledit.Edit) {
	var mirrors []v1alpha1.Mirror
	for _, p := range parts {
		rule := fieldpath.Keys("spec", "containers").Named(p.Container)
		var removed []string
		for _, e := range p.Edits {
			at := e.Path
			switch field := e.Path[0].Key; {
			case field == "metadata":
				at = fieldpath.Keys("spec").Join(e.Path[1:])
			case field == "spec":
			case field == "securityContext":
				at = rule.Join(e.Path)
			case field == "image":
				from, rest := image.Split(quantity.Text(e.Old))
				mirrors = append(mirrors, v1alpha1.Mirror{From: from, To: strings.TrimSuffix(quantity.Text(e.Value), "/"+rest)})
				continue
			case e.Remove:
				removed = append(removed, e.Name())
				continue
			case p.keeps(e):
				continue
			case e.Old == nil: // a default lets a later setting of the user's win
				at = rule.Key("default").Join(e.Path[1:])
			default:
				at = rule.Key("override").Join(e.Path[1:])
			}
			fields = append(fields, yamledit.Edit{Path: at, Value: e.New(), Comment: e.Comment})
		}
		if len(removed) > 0 {
			fields = append(fields, yamledit.Edit{Path: rule.Key("remove"), Value: removed})
		}
	}
	if len(mirrors) > 0 {
		fields = append(fields, yamledit.Edit{Path: fieldpath.Keys("spec", "mirrors"), Value: result.Distinct(mirrors)})
	}
	return fields
}

// keeps reports whether an edit only spells out the request that a removed limit
// implied, which a profile keeps by itself.
func (p *Part) keeps(e edit.Edit) bool {
	return !e.Wanted && e.Old == e.Value && slices.ContainsFunc(p.Edits, func(limit edit.Edit) bool {
		return limit.Remove && limit.Path[2] == e.Path[2]
	})
}

// maySpread reports whether a write may bring another to the same object: resources
// for another container, or a copy of an image's name. A security context or an
// image that a container was not meant to get could stop it.
func maySpread(w Write, other setting.Want) bool {
	name, isText := w.Value.(string)
	return slices.Contains(other.Path, fieldpath.Step{Key: "resources"}) || isText && w.Path[len(w.Path)-1].Key == "image" && other.Value == name
}

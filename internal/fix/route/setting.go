package route

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/quantity"
)

// settingWrites gives the writes that make a part's edits. Those with no object
// lie within the pod's template. The catalogue knows the rest: what an operator
// or an injector makes.
func (p *Part) settingWrites() ([]settings.Write, error) {
	pod := p.Pod
	var known settings.Settings
	switch {
	case p.injected():
		// In the admitted pod, the container itself would pass for one of its settings.
		known = pod.Cluster.Catalogue.InjectedSettings(pod.Admitted.AddedBy[p.Container], pod.Submitted)
	case pod.Spawned != nil:
		known = pod.Spawned.Settings
	default:
		var writes []settings.Write
		for _, e := range p.Edits {
			at, _ := e.In(pod.Template())
			writes = append(writes, settings.Write{Path: at, Value: e.Value, Delete: e.Remove})
		}
		return writes, nil
	}
	edited := edit.Apply(pod.Written(), p.Edits)
	at, _ := edit.Container(edited, p.Container)
	value, _ := at.Join(p.Field()).Get(edited)
	return known.Writes(p.Container, p.Field(), value)
}

// injected reports whether admission adds the part's container, so that no template holds it.
func (p *Part) injected() bool {
	_, inTemplate := edit.Container(p.Pod.Template(), p.Container)
	return !inTemplate
}

// comment is that of the edit which a write makes.
func (p *Part) comment(w settings.Write) string {
	if w.Delete {
		return ""
	}
	comment := ""
	// A setting of another shape is known only by the value that it holds.
	words := strings.FieldsFunc(quantity.Text(w.Value), func(r rune) bool { return strings.ContainsRune("\"=:,{} \n", r) })
	for _, e := range p.Edits {
		if end := e.Path[max(len(e.Path)-2, 0):]; slices.Equal(w.Path[max(len(w.Path)-len(end), 0):], end) {
			return e.Comment
		}
		if comment == "" && slices.Contains(words, quantity.Text(e.Value)) {
			comment = e.Comment
		}
	}
	return comment
}

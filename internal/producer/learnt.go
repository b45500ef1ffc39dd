package producer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// doubtUnseen marks what a learnt producer cannot know of this pod: the fields
// that are never copied, and those that the object sets as none of the examples did.
func (b *builder) doubtUnseen() {
	if b.Evidence.Examples == 0 {
		return
	}
	for _, list := range format.ContainerLists {
		for _, c := range b.list(fieldpath.Keys("spec", list)) {
			if name := textAt(c, "name"); b.addedBy[name] != "" {
				for _, field := range []string{"args", "command", "env", "ports", "volumeMounts"} {
					b.approximate = append(b.approximate, fieldpath.Keys("spec", list).Named(name).Key(field))
				}
			}
		}
	}
	var bearings []format.Bearing
	if b.owner != nil {
		bearings = format.Bearings(b.object)
	} else {
		bearings = format.AnnotationBearings(b.object, slices.Concat(b.Webhook.Keys, b.Evidence.Fields))
	}
	for _, pattern := range slices.Sorted(maps.Keys(b.Evidence.Values)) {
		if !strings.Contains(pattern, "[") && !slices.ContainsFunc(bearings, func(f format.Bearing) bool { return f.Pattern == pattern }) {
			bearings = append(bearings, format.Bearing{Pattern: pattern, Value: "", On: "resources"})
		}
	}
	var unseen []string
	for _, f := range bearings {
		values, listed := b.Evidence.Values[f.Pattern]
		if listed && slices.Contains(values, quantity.Text(f.Value)) || !listed && (f.Value == false || matches(b.Evidence.Fields, f.Pattern)) {
			continue
		}
		if !slices.ContainsFunc(unseen, func(outer string) bool { return strings.HasPrefix(f.Pattern+".", outer+".") }) {
			unseen = append(unseen, f.Pattern)
		}
		if !slices.Contains([]string{"resources", "image", "securityContext"}, f.On) {
			b.unknown = append(b.unknown, fieldpath.Keys("spec", f.On))
			continue
		}
		for _, list := range format.ContainerLists {
			for _, c := range b.list(fieldpath.Keys("spec", list)) {
				if name := textAt(c, "name"); b.owner != nil || b.addedBy[name] != "" {
					b.unknown = append(b.unknown, fieldpath.Keys("spec", list).Named(name).Key(f.On))
				}
			}
		}
	}
	if len(unseen) > 0 {
		b.assumptions = append(b.assumptions, fmt.Sprintf("no example of %s has %s as this one does", b.name, strings.Join(unseen, ", ")))
	}
}

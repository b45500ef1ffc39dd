package names

import (
	"regexp"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

var keyLine = regexp.MustCompile(`^( *)(#+ ?)?( *)([A-Za-z_][\w-]*):(?:\s|$)`)

// inComments lists the keys of a values file that are commented out, each at
// the place it would have without its "#".
func inComments(text string) []fieldpath.Path {
	type open struct {
		indent int
		path   fieldpath.Path
	}
	var paths []fieldpath.Path
	// A comment may stand at any indentation, so it never closes a real key.
	var keys, all []open
	push := func(stack []open, indent int, key string) []open {
		for len(stack) > 0 && stack[len(stack)-1].indent >= indent {
			stack = stack[:len(stack)-1]
		}
		var parent fieldpath.Path
		if len(stack) > 0 {
			parent = stack[len(stack)-1].path
		}
		return append(stack[:len(stack):len(stack)], open{indent, parent.Key(key)})
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		m := keyLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		indent := len(m[1]) + len(m[3])
		if m[2] == "" {
			keys = push(keys, indent, m[4])
			all = keys
			continue
		}
		all = push(all, indent, m[4])
		paths = append(paths, all[len(all)-1].path)
	}
	return paths
}

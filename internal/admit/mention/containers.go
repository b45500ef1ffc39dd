// Package mention finds what a policy or its message speaks of: containers,
// fields of a pod, and keys. It may import the leaf packages.
package mention

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	word       = regexp.MustCompile(`[\w./:@-]*\w`)
	byPosition = regexp.MustCompile(`[/.](containers|initContainers)[/\[](\d+)`)
)

// Containers lists the containers of a pod, or of an object with pod templates,
// that the message names or points at by position.
func Containers(message string, object map[string]any) []string {
	lists := map[string][]string{}
	collect(object["spec"], lists)
	var found []string
	for _, at := range byPosition.FindAllStringSubmatch(message, -1) {
		if i, err := strconv.Atoi(at[2]); err == nil && i < len(lists[at[1]]) {
			found = append(found, lists[at[1]][i])
		}
	}
	// A name such as "app" or "nginx" is also a label or an image, so it counts
	// only after the word "container", or first in the message.
	names := slices.Concat(lists["initContainers"], lists["containers"])
	expected := true
	for _, w := range word.FindAllString(message, -1) {
		lower := strings.ToLower(w)
		switch {
		case expected && slices.Contains(names, w):
			found = append(found, w)
		case slices.Contains([]string{"and", "named", "is", "not", "allowed"}, lower):
		default:
			expected = strings.HasSuffix(strings.TrimSuffix(lower, "s"), "container")
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(found, name) })
}

func collect(node any, lists map[string][]string) {
	fields, _ := node.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key != "containers" && key != "initContainers" {
			collect(fields[key], lists)
			continue
		}
		list, _ := fields[key].([]any)
		for _, element := range list {
			container, _ := element.(map[string]any)
			name, _ := container["name"].(string)
			lists[key] = append(lists[key], name)
		}
	}
}

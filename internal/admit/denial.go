package admit

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

var (
	word       = regexp.MustCompile(`[\w./:@-]*\w`)
	byPosition = regexp.MustCompile(`[/.](containers|initContainers)[/\[](\d+)`)
)

// Deny returns f, a policy's finding, with a violation for each container of the
// object that its author's message names, or else one for the whole pod.
func Deny(f result.Finding, message string, object map[string]any) result.Finding {
	names := ContainersIn(message, object)
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		f.Violations = append(f.Violations, result.Violation{Reason: result.Denied, Container: name, Detail: message})
	}
	return f
}

// complete gives every refusal a violation, and says which fields that of a policy
// is about: those that it both reads and speaks of, else all that it reads.
func (c *Chain) complete(f *result.Finding, object map[string]any) {
	if f.Severity == result.Error && len(f.Violations) == 0 {
		f.Violations = []result.Violation{{Reason: result.Denied}}
	}
	if len(f.Violations) == 0 || !f.Stage.IsPolicy() {
		return
	}
	// A pod or an image may well be called rate-limit.
	names := fieldpath.Under(object, "name", "image")
	spoken := FieldsIn(word.ReplaceAllStringFunc(f.Violations[0].Detail, func(w string) string {
		if slices.Contains(names, any(w)) {
			return ""
		}
		return w
	}))
	rule := c.Rules().Behind(*f)
	if !rule.ReadsUnnamed {
		spoken = spoken.Intersection(rule.Reads)
	}
	if len(spoken) == 0 {
		spoken = rule.Reads
	}
	f.Mentions = sets.List(spoken)
}

// ContainersIn lists the containers of a pod, or of an object with pod templates,
// that the message names or points at by position.
func ContainersIn(message string, object map[string]any) []string {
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

package quantity

import (
	"fmt"
	"regexp"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Kind says what is wrong with a quantity.
type Kind int

// The kinds of issue.
const (
	// Unsettled is a spelling in a custom resource that changes when it is
	// parsed and printed.
	Unsettled Kind = iota
	// Slip is a valid quantity that is almost surely not what was meant.
	Slip
	// Invalid is a value that is no quantity.
	Invalid
)

// Issue is one thing that is wrong with one quantity.
type Issue struct {
	Path  fieldpath.Path
	Value any
	Kind  Kind
	// Stable is the text to write instead. Only Unsettled has it.
	Stable string
	// Message is a sentence that starts with the path.
	Message string
}

// Review lists the issues of an object's quantities. crd is the object's
// CustomResourceDefinition, or nil when that is unknown.
func Review(object, crd map[string]any) []Issue {
	var issues []Issue
	custom := IsCustom(object)
	for _, found := range Find(object, SchemaOf(crd, object)) {
		add := func(kind Kind, stable, message string) {
			issues = append(issues, Issue{found.Path, found.Value, kind, stable, found.Path.String() + message})
		}
		spelling, err := Respell(found.Value)
		if err != nil {
			add(Invalid, "", ": "+err.Error())
			continue
		}
		written := strings.TrimSpace(Text(found.Value))
		if meaning := slip(found.Resource, written); meaning != "" {
			add(Slip, "", fmt.Sprintf(" is %s, which means %s", written, meaning))
		}
		if custom && !spelling.Settled {
			add(Unsettled, spelling.Stable, unsettled(written, spelling))
		}
	}
	return issues
}

func unsettled(written string, s Spelling) string {
	message := fmt.Sprintf(" is %s, which an operator reads back as %s and may take for a change: write %q", written, s.Stable, s.Stable)
	if s.Round != "" {
		message += fmt.Sprintf(", or round it up to %q", s.Round)
	}
	return message
}

var numberAndSuffix = regexp.MustCompile(`^\+?([\d.]+)([a-zA-Z]*)$`)

// slip says what a valid quantity means and what was likely meant, or nothing.
func slip(resourceName, written string) string {
	m := numberAndSuffix.FindStringSubmatch(written)
	q, err := Parse(written)
	if m == nil || err != nil || q.IsZero() {
		return ""
	}
	number, suffix, amount := m[1], m[2], q.AsApproximateFloat64()
	switch {
	// A stable spelling such as 1181116006400m is far larger than any slip.
	case countsBytes(resourceName) && suffix == "m" && amount < 1000:
		return fmt.Sprintf("%.6g bytes (did you mean %sMi?)", amount, number)
	case resourceName == "memory" && suffix == "" && amount > 1 && amount <= 1<<16:
		return fmt.Sprintf("%s bytes (did you mean %sMi or %sGi?)", number, number, number)
	case resourceName == "cpu" && (suffix == "M" || suffix == "Mi"):
		return fmt.Sprintf("%.0f cores (did you mean %sm?)", amount, number)
	case resourceName == "cpu" && (suffix == "G" || suffix == "Gi"):
		return fmt.Sprintf("%.0f cores (did you mean %s?)", amount, number)
	}
	return ""
}

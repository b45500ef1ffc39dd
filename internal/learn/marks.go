package learn

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/request"
)

// mark is a label or annotation of a pod or of its namespace. An empty value stands for any that does not say no.
type mark struct{ holder, part, key, value string }

func marksOf(pod map[string]any, namespace request.Namespace) (marks []mark) {
	template := unstructured.Unstructured{Object: pod}
	for m, entries := range map[mark]map[string]string{
		{holder: "object", part: "labels"}: template.GetLabels(), {holder: "object", part: "annotations"}: template.GetAnnotations(),
		{holder: "namespaceObject", part: "labels"}: namespace.Labels, {holder: "namespaceObject", part: "annotations"}: namespace.Annotations,
	} {
		for m.key, m.value = range entries {
			if isSwitch(m.value) {
				marks = append(marks, m)
			}
			if !format.IsOff(m.value) {
				marks = append(marks, mark{m.holder, m.part, m.key, ""})
			}
		}
	}
	slices.SortFunc(marks, mark.compare)
	return marks
}

func (m mark) compare(other mark) int {
	return cmp.Or(cmp.Compare(m.holder, other.holder), cmp.Compare(m.part, other.part), cmp.Compare(m.key, other.key), cmp.Compare(m.value, other.value))
}

func (m mark) path() fieldpath.Path { return fieldpath.Keys(m.holder, "metadata", m.part, m.key) }

// text reads the mark in CEL.
func (m mark) text() string { return expression(m.path()) + ".orValue('')" }

func (m mark) condition() string {
	if m.value == "" {
		return "!(" + m.text() + " in ['', 'false', 'disabled'])"
	}
	return m.text() + " == " + quote(m.value)
}

// commonWords are parts of keys and of containers' names that stand for no one program.
var commonWords = strings.Fields("agent alpha app auto beta com config container dev enable init inject instrumentation io k8s kubernetes net org proxy sh sidecar")

// domain is the word of a key that names its program, such as istio.
func (m mark) domain() string {
	for _, word := range format.DomainWords(m.key) {
		if !slices.Contains(commonWords, word) {
			return word
		}
	}
	return m.key
}

// namesakeOf reports whether a mark shares a word with a container's name.
func (m mark) namesakeOf(container string) bool {
	return strings.Contains(container, m.domain()) || likeness(m.key, container) > 0
}

// plainRequest is just below the weight of a mark that both asks for injection and names the container.
const plainRequest = 6

// weight is how much a mark looks like a request for a container, or zero.
func (m mark) weight(container string) (weight int) {
	switch {
	case format.IsOff(m.value):
		return 0
	case format.Asks(m.key):
		weight = 4
	case likeness(m.key, "inject sidecar agent enable") > 0:
		weight = 1
	}
	if strings.Contains(container, m.domain()) {
		weight++
	}
	if m.namesakeOf(container) {
		weight += 3
	}
	return weight
}

// refuses reports whether a mark says no to a container. asking holds the marks of the pods that have it.
func (m mark) refuses(container string, asking map[mark]int) bool {
	if !format.IsOff(m.value) || !format.Asks(m.key) {
		return false
	}
	for other, weight := range asking {
		if weight > 0 && other.domain() == m.domain() {
			return true
		}
	}
	return strings.Contains(container, m.domain())
}

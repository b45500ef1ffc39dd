package mention

import (
	"reflect"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// AllFields lists the fields of a pod's spec and of a container, with its labels
// and annotations. Those that nearly every rule names on its way are left out.
func AllFields() sets.Set[string] {
	fields := sets.New("labels", "annotations")
	for _, t := range []reflect.Type{reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.Container]()} {
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields.Insert(name)
		}
	}
	return fields.Delete("name", "containers", "initContainers", "ephemeralContainers")
}

// Fields lists the fields that a policy's text or a refusal speaks of.
func Fields(text string) sets.Set[string] {
	words := sets.New[string]()
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		words.Insert(fieldFor(word))
	}
	return words.Intersection(AllFields())
}

// fieldFor translates the words by which messages and policies refer to a field.
func fieldFor(word string) string {
	switch word {
	case "requests", "limits", "cpu", "memory", "ephemeral", "hugepages", "insufficient":
		return "resources"
	case "taint":
		return "tolerations"
	case "images":
		return "image"
	case "matchLabels", "matchExpressions":
		return "labels"
	case "volume":
		return "volumes"
	case "hostPort", "hostPorts":
		return "ports"
	case "seLinuxOptions", "sysctls", "runAsUser":
		return "securityContext"
	}
	return word
}

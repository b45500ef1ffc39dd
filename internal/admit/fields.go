package admit

import (
	"reflect"
	"strings"
	"sync"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// podFields lists the fields of a pod's spec and of a container, with its labels
// and annotations. Those that nearly every rule names on its way are left out.
var podFields = sync.OnceValue(func() sets.Set[string] {
	fields := sets.New("labels", "annotations")
	for _, t := range []reflect.Type{reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.Container]()} {
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields.Insert(name)
		}
	}
	return fields.Delete("name", "containers", "initContainers", "ephemeralContainers")
})

// FieldsIn lists the fields of a pod that a policy's code or message speaks of.
func FieldsIn(text string) sets.Set[string] {
	words := sets.New[string]()
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		words.Insert(fieldFor(word))
	}
	return words.Intersection(podFields())
}

// fieldFor translates the words by which messages and policies refer to a field.
func fieldFor(word string) string {
	switch strings.ToLower(word) {
	case "resources", "requests", "limits", "limit", "cpu", "memory", "ephemeral", "hugepages":
		return "resources"
	case "image", "images":
		return "image"
	case "label", "matchlabels", "matchexpressions":
		return "labels"
	case "volume":
		return "volumes"
	case "hostport", "hostports":
		return "ports"
	case "selinuxoptions", "sysctls", "runasuser":
		return "securityContext"
	}
	return word
}

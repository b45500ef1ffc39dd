package format

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Bearing is a field of a custom resource or pod whose name suggests that it
// changes a pod. A learnt producer is trusted only as far as its examples set them.
type Bearing struct {
	// Pattern is the field's path, with [] for any element of a list.
	Pattern string
	Value   any
	// On is the field of the pod or its containers that it may change.
	On string
}

// bearingWords holds parts of names, each with the field that it suggests. The first that fits wins.
var bearingWords = [][2]string{
	{"toleration", "tolerations"}, {"nodeselector", "nodeSelector"}, {"affinity", "affinity"},
	{"securitycontext", "securityContext"}, {"privileged", "securityContext"}, {"runas", "securityContext"}, {"capabilities", "securityContext"},
	{"hostnetwork", "securityContext"}, {"hostpath", "securityContext"}, {"hostpid", "securityContext"}, {"hostport", "securityContext"},
	{"pullpolicy", ""}, {"pullsecret", ""}, {"image", "image"},
}

var (
	sizingWords = regexp.MustCompile(`resource|cpu|mem($|ory|[^a-z])|cores|heap|^size$|profile|tier|mode$|replica|instances|^count$|shards|enable|container|sidecar|template|override|patch`)
	// idleWords name the parts of a resource that configure something other than its pods.
	idleWords = regexp.MustCompile(`label|annotation|metadata|config$|configuration|parameters|^env|secret|selector$|^service|ingress|storage|persistence|volumeclaim|probe|strategy`)
)

// BearingOf tells from a field's name what of a pod it may change, if anything.
func BearingOf(name string) string {
	name = strings.ToLower(name)
	for _, word := range bearingWords {
		if strings.Contains(name, word[0]) {
			return word[1]
		}
	}
	if sizingWords.MatchString(name) && !idleWords.MatchString(name) {
		return "resources"
	}
	return ""
}

// Bearings lists such fields of a custom resource. Any section of its spec counts,
// since one such as exporter may add a container.
func Bearings(resource map[string]any) (found []Bearing) {
	var visit func(pattern string, value any)
	visit = func(pattern string, value any) {
		list, _ := value.([]any)
		for _, element := range list {
			fields, _ := element.(map[string]any)
			if name, ok := fields["name"].(string); ok && strings.HasSuffix(strings.ToLower(pattern), "containers") {
				visit(pattern+"["+name+"]", element)
			} else {
				visit(pattern+"[]", element)
			}
		}
		fields, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			on, idle := BearingOf(name), idleWords.MatchString(strings.ToLower(name))
			if _, section := fields[name].(map[string]any); on == "" && section && !idle && pattern == "spec" {
				on = "resources"
			}
			if on != "" && fields[name] != nil {
				found = append(found, Bearing{Pattern: pattern + "." + name, Value: fields[name], On: on})
			}
			if !idle && name != "resources" && (on == "" || on == "resources") {
				visit(pattern+"."+name, fields[name])
			}
		}
	}
	visit("spec", resource["spec"])
	return found
}

// AnnotationBearings is Bearings for the annotations of a pod that share their
// domain with one of an injector's keys.
func AnnotationBearings(pod map[string]any, keys []string) (found []Bearing) {
	annotations := (&unstructured.Unstructured{Object: pod}).GetAnnotations()
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		domain, name, _ := strings.Cut(key, "/")
		labels := strings.Split(domain, ".")
		own := strings.Join(labels[max(len(labels)-2, 0):], ".") + "/"
		if on := BearingOf(name); on != "" && slices.ContainsFunc(keys, func(other string) bool { return strings.Contains(other, own) }) {
			found = append(found, Bearing{Pattern: key, Value: annotations[key], On: on})
		}
	}
	return found
}

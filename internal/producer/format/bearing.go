package format

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/memo"
)

// Bearing is a field of a custom resource or pod that looks as if it changes a pod.
// A learnt producer is trusted only as far as its examples set them.
type Bearing struct {
	// Pattern is the field's path, with [] for any element of a list.
	Pattern string
	Value   any
	// On is the field of the pod or its containers that it may change, or one of those below.
	On string
}

// The bearings that are no field of a pod.
const (
	// OnContainers may add a container, or change anything about one.
	OnContainers = "containers"
	// OnReplicas may change the number of pods. Among unknown paths, spec.replicas stands for that number.
	OnReplicas = "replicas"
)

// UnknownImage stands in for an image that no example shows.
const UnknownImage = "unknown.invalid/image"

// idleWords name the parts of a resource that configure something other than its pods.
var idleWords = regexp.MustCompile(`(?i)label|annotation|metadata|config$|configuration|parameters|^env|secret|selector$|^service|ingress|storage|persistence|volumeclaim|probe|strategy`)

// bearingWords holds parts of names, each with the field that it suggests. The first that fits wins.
var bearingWords = []struct {
	words *regexp.Regexp
	on    string
}{
	{regexp.MustCompile(`(?i)toleration`), "tolerations"},
	{regexp.MustCompile(`(?i)node-?selector`), "nodeSelector"},
	{regexp.MustCompile(`(?i)affinity`), "affinity"},
	{regexp.MustCompile(`(^|-)[ug]id$|[UG](ID|id)$|(?i)security-?context|privileged|run-?as|capabilities|seccomp|host-?(network|path|pid|ipc|port)`), "securityContext"},
	{regexp.MustCompile(`(?i)(volumes|uservolume)$`), "volumes"},
	{regexp.MustCompile(`(?i)pull-?(policy|secret)`), ""},
	{regexp.MustCompile(`(?i)image`), "image"},
	{regexp.MustCompile(`(?i)parametersref$|^gatewayclassname$|^class(name)?$`), OnContainers},
	{idleWords, ""},
	{regexp.MustCompile(`(?i)resource|cpu|mem($|ory|[^a-z])|cores|heap|^size$`), "resources"},
	{regexp.MustCompile(`(?i)(replicas|replicacount|instances|^count|shards|parallelism)$`), OnReplicas},
	{regexp.MustCompile(`(?i)profile|tier|mode$|enable|container|sidecar|template(s|spec|refs?)?$|workloadref|preset|override|patch`), OnContainers},
}

// BearingOf tells from a field's name what of a pod it may change, if anything.
func BearingOf(name string) string {
	on, _ := bearings.Get(name, func() (string, error) {
		for _, b := range bearingWords {
			if b.words.MatchString(name) {
				return b.on, nil
			}
		}
		return "", nil
	})
	return on
}

// bearings holds the answers so far, since every resource of a kind has the same names.
var bearings memo.Map[string, string]

// Bearings lists such fields of a custom resource. Any switch counts, and any section of its
// spec, since one such as exporter may add a container.
func Bearings(resource map[string]any) (found []Bearing) {
	// Below a field that looks idle, only sizes count.
	var visit func(pattern string, value any, belowIdle bool)
	visit = func(pattern string, value any, belowIdle bool) {
		list, _ := value.([]any)
		for _, element := range list {
			fields, _ := element.(map[string]any)
			if name, ok := fields["name"].(string); ok && strings.HasSuffix(strings.ToLower(pattern), "containers") {
				visit(pattern+"["+name+"]", element, belowIdle)
			} else {
				visit(pattern+"[]", element, belowIdle)
			}
		}
		fields, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			on, idle := BearingOf(name), belowIdle || idleWords.MatchString(name)
			_, isSection := fields[name].(map[string]any)
			_, isSwitch := fields[name].(bool)
			switch {
			case holdsSizes(fields[name]):
				on = "resources"
			case strings.HasSuffix(strings.ToLower(pattern), "annotations") && BearingOf(path.Base(name)) == "resources":
				on = "resources"
			case belowIdle:
				on = ""
			case !idle && (on == "" && isSwitch || isSection && (on == "" && pattern == "spec" || on == OnReplicas)):
				on = OnContainers
			}
			if on != "" && fields[name] != nil {
				found = append(found, Bearing{Pattern: pattern + "." + name, Value: fields[name], On: on})
			}
			// An operator may gather all of its placement in one section.
			isPlacement := name == "affinity" && !strings.HasSuffix(pattern, ".spec")
			if isPlacement || !holdsSizes(fields[name]) && name != "resources" && slices.Contains([]string{"", "resources", OnContainers, OnReplicas}, on) {
				visit(pattern+"."+name, fields[name], idle)
			}
		}
	}
	visit("spec", resource["spec"], false)
	metadata, _ := resource["metadata"].(map[string]any)
	visit("metadata.annotations", metadata["annotations"], true)
	return found
}

// holdsSizes reports whether a value has requests or limits of CPU or memory.
func holdsSizes(value any) bool {
	fields, _ := value.(map[string]any)
	return slices.ContainsFunc(ResourceLists, func(list string) bool {
		amounts, _ := fields[list].(map[string]any)
		return amounts["cpu"] != nil || amounts["memory"] != nil
	})
}

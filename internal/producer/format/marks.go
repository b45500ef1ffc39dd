package format

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
)

var (
	askingKey = regexp.MustCompile(`(?i)(^|[/.-])(inject(ed|ion)?|enabled?)$|/inject-`)
	// choice matches a number, or a mode such as TPROXY.
	choice = regexp.MustCompile(`^([0-9.]+[A-Za-z]{0,2}|[A-Z_]+)$`)
	// idleKey matches the annotations whose numbers and modes say nothing of containers.
	idleKey = regexp.MustCompile(`(?i)ports?$|log|timeout|seconds|interval|threshold`)
)

// IsOn reports whether the value of a label or annotation says yes.
func IsOn(value string) bool {
	return slices.Contains([]string{"true", "enabled", "yes", "on"}, strings.ToLower(value))
}

// IsOff reports whether it says no.
func IsOff(value string) bool {
	return slices.Contains([]string{"false", "disabled", "no", "off"}, strings.ToLower(value))
}

// Asks reports whether the key of a label or annotation looks like one that calls an injector.
func Asks(key string) bool { return askingKey.MatchString(key) }

// DomainWords gives the parts of a key's domain, or else its first word.
func DomainWords(key string) []string {
	if domain, _, found := strings.Cut(key, "/"); found {
		return strings.Split(domain, ".")
	}
	return strings.FieldsFunc(key+"-.", func(r rune) bool { return r == '-' || r == '.' })[:min(1, len(strings.Trim(key, "-.")))]
}

// Domains holds the words, such as istio, by which an injector's keys and API groups are known.
type Domains []string

// Has reports whether a key is the injector's.
func (d Domains) Has(key string) bool {
	return slices.ContainsFunc(DomainWords(key), func(word string) bool { return slices.Contains(d, word) })
}

// InNamespace starts the pattern of a namespace's label or annotation.
const InNamespace = "namespace:"

// Bearings lists the labels and annotations that may change the injector's containers: a pod's, then its namespace's.
func (d Domains) Bearings(pod map[string]any, namespace request.Namespace) []Bearing {
	if len(d) == 0 {
		return nil
	}
	own := unstructured.Unstructured{Object: pod}
	return slices.Concat(d.bearings("", own.GetLabels(), own.GetAnnotations()), d.bearings(InNamespace, namespace.Labels, namespace.Annotations))
}

func (d Domains) bearings(prefix string, all ...map[string]string) (found []Bearing) {
	for _, entries := range all {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !d.Has(key) {
				continue
			}
			value, on := entries[key], BearingOf(key[strings.Index(key, "/")+1:])
			if Asks(key) || on == "" && (IsOn(value) || IsOff(value) || choice.MatchString(value) && !idleKey.MatchString(key)) {
				on = OnContainers
			}
			if on != "" {
				found = append(found, Bearing{Pattern: prefix + key, Value: value, On: on})
			}
		}
	}
	return found
}

// Sizers gives, by namespace, one of the injector's own custom resources that holds requests or limits.
func (d Domains) Sizers(objects []*manifest.Object) map[string]*manifest.Object {
	found := map[string]*manifest.Object{}
	for _, o := range objects {
		if d.Has(o.Group()+"/") && slices.ContainsFunc(Bearings(o.Object), func(b Bearing) bool { return holdsSizes(b.Value) }) {
			found[o.GetNamespace()] = o
		}
	}
	return found
}

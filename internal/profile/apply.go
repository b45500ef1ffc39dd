package profile

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Options describe where a pod is going.
type Options struct {
	// Template says that no API server has defaulted the pod yet.
	Template bool
	// LimitRanges are those of the pod's namespace. No change crosses their bounds.
	LimitRanges []*corev1.LimitRange
}

// Outcome is what Apply did.
type Outcome struct {
	// Pod is the pod after the changes. It shares what did not change with the
	// pod that was given.
	Pod map[string]any
	// Changes is empty when the pod is as it was.
	Changes  []FieldChange
	Warnings []Warning
}

// FieldChange is one field that was set, added to or removed.
type FieldChange struct {
	// By is a profile, as in "PodProfile ci/runners", or ByAnnotation.
	By string `json:"by"`
	// Field is a path below the pod's spec, or one that starts with metadata.
	Field string `json:"field"`
	// From is empty for a field that was absent, and To for one that is removed.
	// Both are empty for a list that was added to.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// ByAnnotation is the author of a change that the pod asked for itself.
const ByAnnotation = "annotation"

// Warning is something asked for that was not done, or not to the letter.
type Warning struct {
	By      string
	Message string
}

// Apply returns a pod or pod template with the profiles that select it, and its
// own annotations, applied. It changes none of its arguments, and applying it to
// its own result changes nothing. A change that would make the pod invalid is
// adjusted or left out, with a warning.
func Apply(pod map[string]any, profiles []*Profile, opts Options) Outcome {
	t := tailor{Outcome: Outcome{Pod: pod}, opts: opts, profiles: sorted(profiles)}
	t.opts.LimitRanges = slices.Clone(opts.LimitRanges)
	slices.SortFunc(t.opts.LimitRanges, func(a, b *corev1.LimitRange) int {
		return strings.Compare(a.Name, b.Name)
	})
	if mapAt(pod, "spec") == nil {
		return t.Outcome
	}
	t.setResources()
	t.secure()
	t.mirror()
	for _, p := range t.profiles {
		t.place(p)
		t.label(p)
	}
	t.record()
	return t.Outcome
}

// tailor is one call of Apply.
type tailor struct {
	Outcome
	opts     Options
	profiles []*Profile
}

func (t *tailor) warn(by, format string, args ...any) {
	t.Warnings = append(t.Warnings, Warning{By: by, Message: fmt.Sprintf(format, args...)})
}

// set writes a field below the pod's spec.
func (t *tailor) set(at fieldpath.Path, value any) {
	t.Pod = fieldpath.Keys("spec").Join(at).Set(t.Pod, value)
}

func mapAt(node map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		node, _ = node[key].(map[string]any)
	}
	return node
}

func listAt(node map[string]any, keys ...string) []any {
	last := len(keys) - 1
	list, _ := mapAt(node, keys[:last]...)[keys[last]].([]any)
	return list
}

// sortedKeys allocates once, where slices.Sorted(maps.Keys(m)) does several times.
func sortedKeys[K ~string, V any](m map[K]V) []K {
	keys := make([]K, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

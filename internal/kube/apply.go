package kube

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

var typeConverter = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(legacyscheme.Scheme) })

// CheckServerSideApply gives the refusal of a built-in workload that only
// server-side apply has, such as that of a repeated variable or port. Validation
// holds a custom resource to its list keys however it is applied.
func CheckServerSideApply(o *manifest.Object) []result.Finding {
	kind := o.GroupVersionKind()
	// Upstream's schema takes longer to load than most checks take.
	if _, builtIn := strategyFor(kind); !builtIn || !mayRepeatElement("", o.Object) {
		return nil
	}
	// Decoding reports the other faults, in words that quote no value.
	content, _ := manifest.Conform(o.Object, newObject(kind))
	object := &unstructured.Unstructured{Object: content}
	_, err := typeConverter().ObjectToTyped(object)
	faults, refused := errors.AsType[typed.ValidationErrors](err)
	if !refused {
		return nil
	}
	slices.SortStableFunc(faults, func(a, b typed.ValidationError) int { return strings.Compare(a.Error(), b.Error()) })
	f := result.Finding{
		Stage: result.StageValidation, Severity: result.Error,
		Hint: "server-side apply, which Helm 4 and Flux use, refuses this; client-side apply does not",
	}
	for _, fault := range faults {
		f.Causes = append(f.Causes, fault.Error())
		field := namedElement.ReplaceAllString(strings.TrimPrefix(fault.Path, "."), "[$1]")
		f.Violations = append(f.Violations, at(request.Request{Object: object}, field, result.Violation{Reason: result.Invalid, Detail: fault.ErrorMessage}))
	}
	f.Path = f.Violations[0].Path
	f.Message = fmt.Sprintf("failed to create typed patch object (%s/%s; %s): %s", o.GetNamespace(), o.GetName(), kind, strings.Join(f.Causes, ", "))
	return []result.Finding{f}
}

// namedElement is how field management spells a container in a path.
var namedElement = regexp.MustCompile(`\[name="([^"]*)"\]`)

// listKeys are the fields by which the lists of a workload are keyed. Of those
// that an element has, the first counts.
var listKeys = []string{"mountPath", "devicePath", "containerPort", "ip", "topologyKey", "uid", "conditionType", "name"}

// mayRepeatElement is false when no list has a null, or two elements with one key.
func mayRepeatElement(name string, value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			if mayRepeatElement(key, child) {
				return true
			}
		}
	case []any:
		seen := map[string]bool{}
		for _, element := range value {
			if element == nil || mayRepeatElement("", element) {
				return true
			}
			key := element
			fields, _ := element.(map[string]any)
			if i := slices.IndexFunc(listKeys, func(key string) bool { return fields[key] != nil }); i >= 0 {
				key = fields[listKeys[i]]
			} else if name != "finalizers" && name != "imagePullSecrets" {
				continue
			}
			// One port may serve TCP and UDP.
			if protocol, _ := fields["protocol"].(string); fields["containerPort"] != nil {
				key = fmt.Sprint(key, cmp.Or(protocol, "TCP"))
			}
			if seen[fmt.Sprint(key)] {
				return true
			}
			seen[fmt.Sprint(key)] = true
		}
	}
	return false
}

// WithoutNulls returns an object as client-side apply creates it. Any other way
// sends a null on, and the server reads a null quantity as 0.
func WithoutNulls(o *manifest.Object) *manifest.Object {
	hasNull := false
	fieldpath.EachMap(o.Object, func(fields map[string]any) {
		for _, value := range fields {
			hasNull = hasNull || value == nil
		}
	})
	if !hasNull {
		return o
	}
	content, _ := fieldpath.WithoutNulls(o.Object).(map[string]any)
	return o.Holding(content)
}

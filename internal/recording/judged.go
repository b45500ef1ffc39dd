package recording

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/rules"
)

// The fields that are compared, and that a cut recording keeps.
var (
	podFields = []string{
		"affinity", "hostIPC", "hostNetwork", "hostPID", "nodeSelector", "priorityClassName", "runtimeClassName", "securityContext", "tolerations",
	}
	containerFields = []string{"image", "name", "resources", "restartPolicy", "securityContext"}
)

func pick(value any, keys []string) map[string]any {
	fields, _ := value.(map[string]any)
	out := map[string]any{}
	for _, key := range keys {
		if kept := withoutEmpty(fields[key]); kept != nil && (kept != false || !strings.HasPrefix(key, "host")) {
			out[key] = kept
		}
	}
	return out
}

func withoutEmpty(value any) any {
	switch v := value.(type) {
	case map[string]any:
		out := map[string]any{}
		for key, field := range v {
			if kept := withoutEmpty(field); kept != nil {
				out[key] = kept
			}
		}
		if len(out) == 0 {
			return nil
		}
		return out
	case []any:
		if len(v) == 0 {
			return nil
		}
	}
	return value
}

func listAt(pod map[string]any, key string) []any {
	value, _ := fieldpath.Keys("spec", key).Get(pod)
	list, _ := value.([]any)
	return list
}

func allContainers(pod map[string]any) []any {
	return slices.Concat(listAt(pod, "initContainers"), listAt(pod, "containers"))
}

// judgedSpec cuts a pod's spec down to the fields that are compared.
func judgedSpec(pod map[string]any) map[string]any {
	spec := pick(pod["spec"], podFields)
	for _, key := range format.ContainerLists {
		for _, c := range listAt(pod, key) {
			list, _ := spec[key].([]any)
			spec[key] = append(list, pick(c, containerFields))
		}
	}
	for _, volume := range listAt(pod, "volumes") {
		if kept := pick(volume, []string{"name", "hostPath"}); kept["hostPath"] != nil {
			list, _ := spec["volumes"].([]any)
			spec["volumes"] = append(list, fieldpath.Keys("hostPath", "type").Delete(kept))
		}
	}
	return spec
}

// canonical spells amounts one way. With defaulted, a limit stands in for a missing request, as in a stored pod.
func canonical(pod map[string]any, defaulted bool) map[string]any {
	pod = map[string]any{"spec": judgedSpec(pod)}
	fieldpath.Walk(nil, pod, func(at fieldpath.Path, value any) {
		q, err := quantity.Parse(value)
		if n := len(at); err == nil && n == 6 && at[3].Key == "resources" {
			pod = at.Set(pod, q.String())
			if request := at[:n-2].Key("requests", at[n-1].Key); defaulted {
				if _, stated := request.Get(pod); !stated {
					pod = request.Set(pod, q.String())
				}
			}
		}
	})
	return pod
}

func differing(predicted, recorded map[string]any, rough []fieldpath.Path, defaulted bool) (differences []string) {
	predicted, recorded = canonical(predicted, defaulted), canonical(recorded, defaulted)
	for _, at := range fieldpath.Changed(predicted, recorded) {
		if !slices.ContainsFunc(rough, at.HasPrefix) {
			differences = append(differences, fmt.Sprintf("%s is %s, and %s is predicted", at, show(at, recorded), show(at, predicted)))
		}
	}
	return differences
}

func show(at fieldpath.Path, pod map[string]any) string {
	value, ok := at.Get(pod)
	if !ok {
		return "unset"
	}
	text, _ := json.Marshal(value) // decoded JSON always encodes
	return string(text)
}

// missingLabels lists the predicted labels that are not real, since a policy that
// requires one would pass in error. Values often hold a hash or an ordinal, and are not compared.
func missingLabels(whose string, predicted, recorded map[string]any, rough []fieldpath.Path) (differences []string) {
	have := (&unstructured.Unstructured{Object: recorded}).GetLabels()
	for _, key := range slices.Sorted(maps.Keys((&unstructured.Unstructured{Object: predicted}).GetLabels())) {
		if _, ok := have[key]; !ok && !slices.ContainsFunc(rough, fieldpath.Keys("metadata", "labels", key).HasPrefix) {
			differences = append(differences, fmt.Sprintf("%s label %s is predicted, and not recorded", whose, key))
		}
	}
	return differences
}

// Cut returns a recording without Secrets, status, and the fields of workloads and pods
// that are not compared. An operator's own workload keeps what its producer reads.
func Cut(objects []*manifest.Object, catalogue *producer.Catalogue) (cut []map[string]any) {
	operators := rules.New(catalogue.Operators()...)
	for _, o := range objects {
		if o.GetKind() == "Secret" {
			continue
		}
		if operator := operators.Get(o.Group(), o.GetKind(), o.GetNamespace(), o.GetName()); operator != nil {
			cut = append(cut, operator.Object)
			continue
		}
		content := fieldpath.Keys("status").Delete(o.Object)
		content = fieldpath.Keys("metadata").Set(content, pick(o.Object["metadata"], []string{"name", "namespace", "labels", "annotations"}))
		content = fieldpath.Keys("metadata", "annotations", corev1.LastAppliedConfigAnnotation).Delete(content)
		owner := learn.OwnerOf(o)
		if owner != nil {
			content = fieldpath.Keys("metadata", "ownerReferences").Set(content, []any{map[string]any{"apiVersion": owner.APIVersion, "kind": owner.Kind, "name": owner.Name}})
		}
		if learn.IsWorkload(o) {
			template, at := templateOf(o), predict.TemplatePath(o.GetKind())
			content = fieldpath.Keys("metadata", "annotations").Delete(fieldpath.Keys("spec").Set(content, pick(o.Object["spec"], []string{"replicas", "parallelism", "completions"})))
			content = at.Key("spec").Set(content, judgedSpec(template))
			// An injector reads the annotations of a user's template.
			if kept := []string{"labels", "annotations"}; len(at) > 0 && (owner == nil || kube.IsBuiltIn(learn.KindOf(owner).Group)) {
				content = at.Key("metadata").Set(content, pick(template["metadata"], kept))
			} else if len(at) > 0 {
				content = at.Key("metadata").Set(content, pick(template["metadata"], kept[:1]))
			}
		}
		cut = append(cut, content)
	}
	return cut
}

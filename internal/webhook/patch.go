package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	kjson "sigs.k8s.io/json"
)

// patch is a JSON patch in the making. The API server refuses a pod whose patch
// fails, whatever the failure policy. So each operation sets one whole field of
// an object that the pod has, which cannot fail, to a value that is known to
// decode. That also makes the operations few, and the server pays for each.
type patch struct {
	text []byte
	err  error
}

// patchBetween returns the patch that does to a pod what profile.Apply did to
// its excerpt. Its errors quote nothing, since a pod's fields may hold secrets.
func patchBetween(before, after map[string]any) ([]byte, error) {
	p := patch{text: append(make([]byte, 0, 1<<10), '[')}
	p.metadata(fieldsOf(before["metadata"]), fieldsOf(after["metadata"]))
	was, is := fieldsOf(before["spec"]), fieldsOf(after["spec"])
	for _, list := range []string{"initContainers", "containers"} {
		old, _ := was[list].([]any)
		containers, _ := is[list].([]any)
		for i, c := range containers {
			at, was, is := "/spec/"+list+"/"+strconv.Itoa(i), fieldsOf(old[i]), fieldsOf(c)
			set[corev1.ResourceRequirements](&p, at+"/resources", was["resources"], is["resources"])
			set[corev1.SecurityContext](&p, at+"/securityContext", was["securityContext"], is["securityContext"])
			set[string](&p, at+"/image", was["image"], is["image"])
		}
	}
	set[corev1.PodSecurityContext](&p, "/spec/securityContext", was["securityContext"], is["securityContext"])
	set[[]corev1.LocalObjectReference](&p, "/spec/imagePullSecrets", was["imagePullSecrets"], is["imagePullSecrets"])
	set[[]corev1.Toleration](&p, "/spec/tolerations", was["tolerations"], is["tolerations"])
	set[map[string]string](&p, "/spec/nodeSelector", was["nodeSelector"], is["nodeSelector"])
	set[corev1.Affinity](&p, "/spec/affinity", was["affinity"], is["affinity"])
	set[[]corev1.TopologySpreadConstraint](&p, "/spec/topologySpreadConstraints", was["topologySpreadConstraints"], is["topologySpreadConstraints"])
	return append(bytes.TrimSuffix(p.text, []byte(",")), ']'), p.err
}

// metadata sets each new annotation by itself, as the others may be large.
func (p *patch) metadata(before, after map[string]any) {
	if before == nil {
		set[struct{}](p, "/metadata", before, after)
		return
	}
	set[map[string]string](p, "/metadata/labels", before["labels"], after["labels"])
	was, is := fieldsOf(before["annotations"]), fieldsOf(after["annotations"])
	if was == nil {
		set[map[string]string](p, "/metadata/annotations", before["annotations"], after["annotations"])
		return
	}
	for _, key := range slices.Sorted(maps.Keys(is)) {
		// A key that a profile adds is valid, so only its slash needs escaping.
		set[string](p, "/metadata/annotations/"+strings.ReplaceAll(key, "/", "~1"), was[key], is[key])
	}
}

// set adds the operation for a field of type T, if it changed.
func set[T any](p *patch, pointer string, before, after any) {
	if reflect.DeepEqual(before, after) {
		return
	}
	value, err := json.Marshal(after)
	if err != nil || kjson.UnmarshalCaseSensitivePreserveInts(value, new(T)) != nil {
		p.err = errors.New("the webhook's patch does not give a pod")
	}
	p.text = fmt.Appendf(p.text, `{"op":"add","path":"%s","value":%s},`, pointer, value)
}

func fieldsOf(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	kjson "sigs.k8s.io/json"

	"podtailor.dev/podtailor/api/v1alpha1"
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
			set[corev1.ResourceRequirements](&p, "/spec/"+list+"/"+strconv.Itoa(i)+"/resources", fieldsOf(old[i])["resources"], fieldsOf(c)["resources"])
		}
	}
	set[[]corev1.Toleration](&p, "/spec/tolerations", was["tolerations"], is["tolerations"])
	set[map[string]string](&p, "/spec/nodeSelector", was["nodeSelector"], is["nodeSelector"])
	set[corev1.Affinity](&p, "/spec/affinity", was["affinity"], is["affinity"])
	set[[]corev1.TopologySpreadConstraint](&p, "/spec/topologySpreadConstraints", was["topologySpreadConstraints"], is["topologySpreadConstraints"])
	return append(bytes.TrimSuffix(p.text, []byte(",")), ']'), p.err
}

var changesPointer = "/metadata/annotations/" + strings.ReplaceAll(v1alpha1.ChangesAnnotation, "/", "~1")

// metadata sets the record of the changes alone, as other annotations may be large.
func (p *patch) metadata(before, after map[string]any) {
	switch old := fieldsOf(before["annotations"]); {
	case before == nil:
		set[struct{}](p, "/metadata", before, after)
	case old == nil:
		set[map[string]string](p, "/metadata/annotations", before["annotations"], after["annotations"])
	default:
		set[string](p, changesPointer, old[v1alpha1.ChangesAnnotation], fieldsOf(after["annotations"])[v1alpha1.ChangesAnnotation])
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

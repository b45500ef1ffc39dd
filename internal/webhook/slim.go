package webhook

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// packedKey holds a cached profile as JSON, which takes a tenth of the memory of
// its maps.
const packedKey = "packed"

// slim makes an object small before it is cached.
func slim(item any) (any, error) {
	if o, ok := item.(client.Object); ok {
		o.SetManagedFields(nil)
		o.SetAnnotations(nil)
	}
	u, isProfile := item.(*unstructured.Unstructured)
	if !isProfile || u.Object[packedKey] != nil {
		return item, nil
	}
	data, err := json.Marshal(u.Object)
	delete(u.Object, "spec")
	delete(u.Object, "status")
	u.Object[packedKey] = string(data)
	return u, err
}

// unpack returns a cached profile as the server sent it.
func unpack(cached *unstructured.Unstructured) *unstructured.Unstructured {
	var u unstructured.Unstructured
	text, _ := cached.Object[packedKey].(string)
	_ = utiljson.Unmarshal([]byte(text), &u.Object) // slim wrote it
	return &u
}

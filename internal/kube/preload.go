package kube

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// typicalWorkload touches the Go types that most pods have.
const typicalWorkload = `{"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"selector": {}, "template": {"spec": {
	"securityContext": {"seccompProfile": {}}, "affinity": {}, "tolerations": [{}],
	"volumes": [{"configMap": {}, "secret": {}, "emptyDir": {}}],
	"containers": [{
		"ports": [{}], "volumeMounts": [{}], "env": [{"valueFrom": {"fieldRef": {}}}],
		"securityContext": {"capabilities": {}}, "livenessProbe": {"httpGet": {}}
	}]
}}}}`

// Preload fills upstream's caches of reflection, which would take most of the
// time for the first pod. It is worth running while a chart renders.
func Preload() {
	var object unstructured.Unstructured
	_ = json.Unmarshal([]byte(typicalWorkload), &object.Object) // it is valid
	typed, _ := decodeBuiltIn(&object, false)
	_, _ = runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
}

package webhook

import (
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	kjson "sigs.k8s.io/json"
)

// request is what the webhook reads of an AdmissionRequest.
type request struct {
	UID         types.UID                   `json:"uid"`
	Operation   admissionv1.Operation       `json:"operation"`
	Resource    metav1.GroupVersionResource `json:"resource"`
	SubResource string                      `json:"subResource"`
	Namespace   string                      `json:"namespace"`
	Name        string                      `json:"name"`
	// Pod is nil when the object is no pod.
	Pod *excerpt `json:"object"`
}

// excerpt is what package profile reads of a pod. Most of a pod is variables,
// volumes and managed fields, which are skipped without being decoded. A field
// that a patch may replace is kept whole, with what this version does not know.
type excerpt struct {
	Metadata *struct {
		Labels          any `json:"labels"`
		Annotations     any `json:"annotations"`
		OwnerReferences any `json:"ownerReferences"`
	} `json:"metadata"`
	Spec *struct {
		InitContainers            []*containerExcerpt `json:"initContainers"`
		Containers                []*containerExcerpt `json:"containers"`
		Resources                 any                 `json:"resources"`
		OS                        any                 `json:"os"`
		SecurityContext           any                 `json:"securityContext"`
		ImagePullSecrets          any                 `json:"imagePullSecrets"`
		Tolerations               any                 `json:"tolerations"`
		NodeSelector              any                 `json:"nodeSelector"`
		Affinity                  any                 `json:"affinity"`
		TopologySpreadConstraints any                 `json:"topologySpreadConstraints"`
	} `json:"spec"`
}

type containerExcerpt struct {
	Name            any `json:"name"`
	Image           any `json:"image"`
	SecurityContext any `json:"securityContext"`
	RestartPolicy   any `json:"restartPolicy"`
	Resources       any `json:"resources"`
}

// readReview returns a nil request for a body that is no AdmissionReview.
func readReview(body []byte) (metav1.TypeMeta, *request) {
	var review struct {
		metav1.TypeMeta
		Request *request `json:"request"`
	}
	// Bad syntax fills in nothing. After a field of the wrong type, the rest is read.
	if kjson.UnmarshalCaseSensitivePreserveInts(body, &review) != nil && review.Request != nil {
		review.Request.Pod = nil
	}
	return review.TypeMeta, review.Request
}

// content is the excerpt as decoded JSON.
func (e *excerpt) content() map[string]any {
	pod := map[string]any{}
	if m := e.Metadata; m != nil {
		pod["metadata"] = map[string]any{"labels": m.Labels, "annotations": m.Annotations, "ownerReferences": m.OwnerReferences}
	}
	if s := e.Spec; s != nil {
		pod["spec"] = map[string]any{
			"initContainers": containerContent(s.InitContainers), "containers": containerContent(s.Containers), "resources": s.Resources,
			"os": s.OS, "securityContext": s.SecurityContext, "imagePullSecrets": s.ImagePullSecrets,
			"tolerations": s.Tolerations, "nodeSelector": s.NodeSelector, "affinity": s.Affinity, "topologySpreadConstraints": s.TopologySpreadConstraints,
		}
	}
	return pod
}

func containerContent(containers []*containerExcerpt) []any {
	list := make([]any, len(containers))
	for i, c := range containers {
		if c != nil {
			list[i] = map[string]any{"name": c.Name, "restartPolicy": c.RestartPolicy, "resources": c.Resources, "image": c.Image, "securityContext": c.SecurityContext}
		}
	}
	return list
}

package recording

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
)

// An indirectPod is predicted outside its resource's namespace, where no owner
// reference can lead back to that resource. Only its labels tell whose it is.
type indirectPod struct {
	producer.Pod
	maker *manifest.Object
}

func indirectPods(objects []*manifest.Object, catalogue *producer.Catalogue) (pods []indirectPod) {
	for _, o := range objects {
		for _, pod := range catalogue.Spawn(o).Pods {
			if (&unstructured.Unstructured{Object: pod.Object}).GetNamespace() != o.GetNamespace() {
				pods = append(pods, indirectPod{pod, o})
			}
		}
	}
	return pods
}

// is reports whether a recorded pod, whose references end at owner, is this one.
func (p indirectPod) is(recorded, owner *manifest.Object) bool {
	predicted := &unstructured.Unstructured{Object: p.Object}
	if r := learn.OwnerOf(predicted); r == nil || r.Kind != owner.GetKind() || r.Kind == p.maker.GetKind() {
		return false
	}
	have := recorded.GetLabels()
	for key, value := range predicted.GetLabels() {
		if have[key] != value && !slices.ContainsFunc(p.Approximate, fieldpath.Keys("metadata", "labels", key).HasPrefix) {
			return false
		}
	}
	return true
}

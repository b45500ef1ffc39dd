package live

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/serviceaccount"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
)

// trim drops from an object what changes by itself, what no check reads, and
// what could hold a credential. It may change the object.
func trim(o *manifest.Object, usage bool) *manifest.Object {
	annotations := o.GetAnnotations()
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	metadata := map[string]any{"name": o.GetName()}
	out := manifest.New(maps.Clone(o.Object), o.Origin)
	out.Object["metadata"] = metadata
	delete(out.Object, "status")
	out.SetNamespace(o.GetNamespace())
	out.SetLabels(o.GetLabels())
	keep := func(keys ...string) {
		if value, ok := fieldpath.Keys(keys...).Get(o.Object); ok {
			out.Object = fieldpath.Keys(keys...).Set(out.Object, value)
		}
	}

	switch o.GroupVersionKind().GroupKind().String() {
	case "Node":
		delete(out.Object, "spec")
		keep("spec", "taints")
		keep("spec", "unschedulable")
		keep("status", "allocatable")
		keep("status", "nodeInfo", "kubeletVersion")
		fieldpath.EachMap(out.Object["spec"], func(taint map[string]any) { delete(taint, "timeAdded") })
		return out
	case "ServiceAccount":
		if enforce, ok := annotations[serviceaccount.EnforceMountableSecretsAnnotation]; ok {
			out.SetAnnotations(map[string]string{serviceaccount.EnforceMountableSecretsAnnotation: enforce})
		} else {
			delete(out.Object, "secrets")
		}
		return out
	case "Namespace":
		if text(o.Object, "status", "phase") == string(corev1.NamespaceTerminating) {
			keep("status", "phase")
		}
	case "Deployment.apps", "StatefulSet.apps":
		return out
	case "VerticalPodAutoscaler.autoscaling.k8s.io":
		if usage {
			keep("metadata", "creationTimestamp")
			keep("status")
		}
	case "ResourceQuota":
		if usage {
			keep("status", "used")
		}
	case "MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io":
		fieldpath.EachMap(out.Object["webhooks"], func(fields map[string]any) {
			delete(fields, "caBundle")
			delete(fields, "url")
		})
	case crdKind.String():
		out.Object = fieldpath.Keys("spec", "conversion").Delete(out.Object)
		out = kube.WithoutDescriptions(out)
	}
	if len(annotations) > 0 {
		out.SetAnnotations(annotations)
	}
	return out
}

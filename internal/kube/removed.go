package kube

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// replacement is today's version of a workload kind that is written in another.
// removedIn is the minor version that stopped serving the old one, or zero for
// an apiVersion that never existed.
func replacement(apiVersion, kind string) (current string, removedIn uint) {
	switch kind {
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet":
		current = "apps/v1"
	case "Job", "CronJob":
		current = "batch/v1"
	case "Pod", "ReplicationController":
		current = "v1"
	}
	switch apiVersion {
	case "extensions/v1beta1", "apps/v1beta1", "apps/v1beta2":
		removedIn = 16
	case "batch/v2alpha1":
		removedIn = 21
	case "batch/v1beta1":
		removedIn = 25
	}
	return current, removedIn
}

// upgrade restates a workload in its current API version, so that its pods can
// still be predicted.
func (s *Server) upgrade(content map[string]any) (map[string]any, []result.Finding) {
	object := unstructured.Unstructured{Object: content}
	written, kind := object.GetAPIVersion(), object.GetKind()
	current, removedIn := replacement(written, kind)
	if written == current || !IsWorkload(object.GroupVersionKind().GroupKind()) {
		return content, nil
	}
	f := result.Finding{
		Stage: result.StageValidation, Severity: result.Error, Path: "apiVersion",
		Message: fmt.Sprintf("no matches for kind %q in version %q: use %s", kind, written, current),
	}
	if removedIn > 0 {
		f.Hint = fmt.Sprintf("Kubernetes 1.%d removed %s", removedIn, written)
	}
	if s.version.Minor() < removedIn {
		f.Severity, f.Message = result.Warning, fmt.Sprintf("%s %s is deprecated: use %s", written, kind, current)
	}

	content = fieldpath.Keys("apiVersion").Set(content, current)
	spec := fieldpath.Keys("spec")
	content = spec.Key("rollbackTo").Delete(spec.Key("templateGeneration").Delete(content))
	// The old versions defaulted the selector from the template's labels.
	if _, has := spec.Key("selector").Get(content); !has && current == "apps/v1" {
		if labels, ok := spec.Key("template", "metadata", "labels").Get(content); ok {
			content = spec.Key("selector", "matchLabels").Set(content, labels)
		}
	}
	return content, []result.Finding{f}
}

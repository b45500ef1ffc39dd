package producer

import (
	"cmp"
	"fmt"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/request"
)

const placeholderUID = "00000000-0000-0000-0000-000000000000"

// Workload is the built-in workload through which an operator makes a pod.
type Workload struct {
	// Object holds what the producer knows of it, which leaves out the pod template.
	Object map[string]any
	// User is who sends it, or nil when unknown.
	User *authenticationv1.UserInfo
}

// complete gives the pod the metadata that its templates left out.
func (b *builder) complete(name string) {
	meta := map[string]any{"namespace": b.owner.GetNamespace()}
	if _, named := fieldpath.Keys("metadata", "name").Get(b.pod); !named {
		meta["generateName"] = name + "-"
	}
	b.pod = b.owned(b.pod, map[string]any{"apiVersion": "v1", "kind": "Pod", "metadata": meta})
}

// owned lays an object over its defaults. Its owner reference needs to say only
// how it differs from the usual one.
func (b *builder) owned(object, defaults map[string]any) map[string]any {
	reference := fieldpath.Keys("metadata", "ownerReferences").Index(0)
	own, _ := reference.Get(object)
	object = reference.Set(object, expr.Merge(map[string]any{
		"apiVersion": b.owner.GetAPIVersion(), "kind": b.owner.GetKind(), "name": b.owner.Ref().Name,
		"uid": placeholderUID, "controller": true, "blockOwnerDeletion": true,
	}, own))
	object, _ = expr.Merge(defaults, object).(map[string]any)
	return object
}

// workload renders the workload of the finished pod, or returns nil.
func (b *builder) workload(spec format.Pod, name string, scope *expr.Scope) *Workload {
	kind := scope.Text(spec.Via)
	if kind == "" {
		return nil
	} else if format.Workloads[kind] == "" {
		scope.Fail(fmt.Errorf("%q is no kind of workload that via takes", kind))
	}
	// A document without a workload can name it only through the pod.
	pod := unstructured.Unstructured{Object: b.pod}
	switch kind {
	case "StatefulSet":
		name = cmp.Or(strings.TrimSuffix(pod.GetName(), "-0"), name)
	case "Job":
		name = cmp.Or(pod.GetLabels()["job-name"], name)
	}
	return &Workload{User: b.requester(""), Object: b.owned(b.merged(nil, spec.Workload, scope), map[string]any{
		"apiVersion": format.Workloads[kind], "kind": kind, "metadata": map[string]any{"name": name, "namespace": pod.GetNamespace()},
	})}
}

// requester is the given account, which is NAMESPACE/NAME, or else the operator's.
func (ev *evaluation) requester(account string) *authenticationv1.UserInfo {
	if namespace, name, _ := strings.Cut(account, "/"); namespace != "" && name != "" {
		return request.ServiceAccount(namespace, name)
	}
	if ev.operator.object != nil {
		return request.ServiceAccount(ev.operator.object.GetNamespace(), cmp.Or(ev.operator.account, "default"))
	}
	return nil
}

package producer

import (
	"cmp"
	"fmt"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/request"
)

// placeholder stands for hashes, which are known only in the cluster.
const (
	placeholder    = "5d8f7c6b9"
	placeholderUID = "00000000-0000-0000-0000-000000000000"
)

// controller is how a built-in workload's controller sends its pods.
type controller struct {
	apiVersion, kind, account string
	labels                    func(workload string) map[string]any
}

var controllers = map[string]controller{
	"Deployment": {"apps/v1", "ReplicaSet", "replicaset-controller", func(string) map[string]any {
		return map[string]any{"pod-template-hash": placeholder}
	}},
	"StatefulSet": {"apps/v1", "StatefulSet", "statefulset-controller", func(name string) map[string]any {
		return map[string]any{
			"controller-revision-hash": name + "-" + placeholder, "statefulset.kubernetes.io/pod-name": name + "-0", "apps.kubernetes.io/pod-index": "0",
		}
	}},
	"Job": {"batch/v1", "Job", "job-controller", func(name string) map[string]any {
		return map[string]any{
			"job-name": name, "batch.kubernetes.io/job-name": name, "controller-uid": placeholderUID, "batch.kubernetes.io/controller-uid": placeholderUID,
		}
	}},
}

// complete gives the pod the metadata that its templates left out.
func (b *builder) complete(name, via string, scope *expr.Scope) {
	meta := map[string]any{"namespace": b.owner.GetNamespace()}
	owner := map[string]any{
		"apiVersion": b.owner.GetAPIVersion(), "kind": b.owner.GetKind(), "name": b.owner.Ref().Name,
		"uid": placeholderUID, "controller": true, "blockOwnerDeletion": true,
	}
	given, named := fieldpath.Keys("metadata", "name").Get(b.pod)
	if c, ok := controllers[via]; ok {
		if text, _ := given.(string); via == "StatefulSet" {
			name = cmp.Or(strings.TrimSuffix(text, "-0"), name)
			meta["name"] = name + "-0"
			b.pod, _ = expr.Merge(map[string]any{"spec": map[string]any{"hostname": name + "-0", "subdomain": name}}, b.pod).(map[string]any)
		}
		owner["apiVersion"], owner["kind"], owner["name"], meta["labels"] = c.apiVersion, c.kind, name, c.labels(name)
	} else if via != "" {
		scope.Fail(fmt.Errorf("%q is no kind of workload that via takes", via))
	}
	if !named {
		meta["generateName"] = name + "-"
	}
	// A template's reference needs to say only how it differs from the usual one.
	references := fieldpath.Keys("metadata", "ownerReferences").Index(0)
	own, _ := references.Get(b.pod)
	b.pod = references.Set(b.pod, expr.Merge(owner, own))
	b.pod, _ = expr.Merge(map[string]any{"apiVersion": "v1", "kind": "Pod", "metadata": meta}, b.pod).(map[string]any)
}

// requester is who sends a pod. account is NAMESPACE/NAME, or empty.
func (ev *evaluation) requester(via, account string) *authenticationv1.UserInfo {
	if namespace, name, _ := strings.Cut(account, "/"); namespace != "" && name != "" {
		return request.ServiceAccount(namespace, name)
	}
	if c, ok := controllers[via]; ok {
		return request.ServiceAccount("kube-system", c.account)
	}
	if ev.operator.object != nil {
		return request.ServiceAccount(ev.operator.object.GetNamespace(), cmp.Or(ev.operator.account, "default"))
	}
	return nil
}

package kube

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/client-go/kubernetes/scheme"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"  // registers types, defaults and conversions
	_ "k8s.io/kubernetes/pkg/apis/batch/install" // likewise
	_ "k8s.io/kubernetes/pkg/apis/core/install"  // likewise
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
)

// IsBuiltIn reports whether Kubernetes itself serves, or once served, a group.
// A custom resource's group must hold a dot.
func IsBuiltIn(group string) bool {
	return !strings.Contains(group, ".") || scheme.Scheme.IsGroupRegistered(group) ||
		group == "apiextensions.k8s.io" || group == "apiregistration.k8s.io"
}

// IsWorkload reports whether a kind is a Pod or a built-in owner of pods, in
// any API version, a removed or mistyped one included.
func IsWorkload(kind schema.GroupKind) bool {
	current, _ := replacement("", kind.Kind)
	return current != "" && !strings.Contains(kind.Group, ".")
}

func strategyFor(kind schema.GroupVersionKind) (rest.RESTCreateStrategy, bool) {
	switch kind.GroupVersion().String() + " " + kind.Kind {
	case "v1 Pod":
		return pod.Strategy, true
	case "v1 PersistentVolumeClaim":
		return persistentvolumeclaim.Strategy, true
	case "v1 ReplicationController":
		return replicationcontroller.Strategy, true
	case "apps/v1 Deployment":
		return deployment.Strategy, true
	case "apps/v1 ReplicaSet":
		return replicaset.Strategy, true
	case "apps/v1 StatefulSet":
		return statefulset.Strategy, true
	case "apps/v1 DaemonSet":
		return daemonset.Strategy, true
	case "batch/v1 Job":
		return job.Strategy, true
	case "batch/v1 CronJob":
		return cronjob.Strategy, true
	}
	return nil, false
}

package intree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/admission"
	api "k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/plugin/pkg/admission/extendedresourcetoleration"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// isManaged reports whether the rules come from GKE, EKS or AKS. These turn on
// ExtendedResourceToleration, which no object shows.
func isManaged(set *rules.Set) bool {
	builtBy := func(version string) bool {
		return strings.Contains(version, "-gke.") || strings.Contains(version, "-eks-")
	}
	return builtBy(set.KubeVersion) || slices.ContainsFunc(set.OfKind("", "Node"), func(node *manifest.Object) bool {
		kubelet, _, _ := unstructured.NestedString(node.Object, "status", "nodeInfo", "kubeletVersion")
		_, onAKS, _ := unstructured.NestedString(node.Object, "metadata", "labels", "kubernetes.azure.com/cluster")
		return onAKS || builtBy(kubelet)
	})
}

// tolerateDevices has a pod tolerate the taints that bear the names of the
// devices it requests.
func tolerateDevices() (step, error) {
	const name = extendedresourcetoleration.PluginName
	registry := admission.NewPlugins()
	extendedresourcetoleration.Register(registry)
	built, err := registry.InitPlugin(name, nil, admission.PluginInitializers{})
	if err != nil {
		return nil, err
	}
	plugin, ok := built.(admission.MutationInterface)
	if !ok {
		return nil, fmt.Errorf("the plugin %s does not mutate", name)
	}
	return func(ctx context.Context, req *admit.Request, pod *api.Pod) (admit.Outcome, string, bool) {
		before := len(pod.Spec.Tolerations)
		err := plugin.Admit(ctx, req.Attributes(pod), nil)
		return refusal(result.StageServer, "", err), "the " + name + " plugin", len(pod.Spec.Tolerations) > before
	}, nil
}

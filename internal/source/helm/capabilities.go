package helm

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
)

// builtinVersions is the list that the helm program has. The SDK's own comes
// from a process-wide scheme, to which other libraries here may add.
var builtinVersions = sync.OnceValues(func() ([]string, error) {
	scheme := runtime.NewScheme()
	err := errors.Join(clientscheme.AddToScheme(scheme), apiextensionsv1beta1.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme))
	var versions []string
	for _, version := range scheme.PrioritizedVersionsAllGroups() {
		versions = append(versions, version.String())
	}
	// The scheme keeps them in a map.
	slices.Sort(versions)
	return versions, err
})

func capabilities(s Settings) (*common.Capabilities, error) {
	version, err := common.ParseKubeVersion(s.KubeVersion)
	if err != nil {
		return nil, fmt.Errorf("invalid kube version %q: %w", s.KubeVersion, err)
	}
	builtin, err := builtinVersions()
	caps := common.DefaultCapabilities.Copy()
	caps.KubeVersion, caps.APIVersions = *version, slices.Concat(builtin, s.APIVersions)
	caps.HelmVersion.Version = s.Major.Version()
	return caps, err
}

func checkKubeVersion(chart *chartv2.Chart, caps *common.Capabilities) error {
	wanted := chart.Metadata.KubeVersion
	if wanted == "" || chartutil.IsCompatibleRange(wanted, caps.KubeVersion.String()) {
		return nil
	}
	err := fmt.Errorf("chart requires kubeVersion: %s which is incompatible with Kubernetes %s", wanted, caps.KubeVersion.Version)
	return withHint(err, "state your cluster's version with --kube-version")
}

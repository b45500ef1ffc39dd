package scheduler

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	poolLabel         = karpenterGroup + "/nodepool"
	capacityTypeLabel = karpenterGroup + "/capacity-type"
)

// normalized replaces an alias of a label by its usual name, as Karpenter and
// its providers do.
func normalized(key string) string {
	switch key {
	case corev1.LabelFailureDomainBetaZone, "topology.ebs.csi.aws.com/zone", "topology.disk.csi.azure.com/zone":
		return corev1.LabelTopologyZone
	case corev1.LabelFailureDomainBetaRegion:
		return corev1.LabelTopologyRegion
	case corev1.LabelInstanceType:
		return corev1.LabelInstanceTypeStable
	case "beta.kubernetes.io/arch":
		return corev1.LabelArchStable
	case "beta.kubernetes.io/os":
		return corev1.LabelOSStable
	}
	return key
}

// onEveryNode reports whether key is one of Karpenter's well-known labels that
// each new node has, whether or not its pool mentions it.
func onEveryNode(key string) bool {
	return slices.Contains([]string{
		corev1.LabelTopologyZone, corev1.LabelTopologyRegion, corev1.LabelInstanceTypeStable,
		corev1.LabelArchStable, corev1.LabelOSStable, capacityTypeLabel,
	}, key)
}

// providerLabels gives the beginnings of the well-known labels that a cloud
// provider sets on some nodes, by the group of its node class. Each version of a
// provider adds some, so its own domain counts whole.
func providerLabels(group string) []string {
	const aws, eks, azure, aks = "karpenter.k8s.aws", "eks.amazonaws.com", "karpenter.azure.com", "kubernetes.azure.com"
	const zoneID = "topology.k8s.aws/zone-id"
	switch group {
	case "": // v1beta1 lets a pool name its class alone
		return slices.Concat(providerLabels(aws), providerLabels(azure), []string{"karpenter.k8s."})
	case aws:
		return []string{aws + "/", zoneID}
	case eks: // shares its domain with managed node groups
		return []string{eks + "/instance-", eks + "/capacity-reservation-", eks + "/placement-group-", eks + "/compute-type", zoneID}
	case azure:
		return []string{azure + "/", aks + "/sku-", aks + "/cluster", aks + "/mode", aks + "/scalesetpriority", aks + "/priority", aks + "/os-sku", aks + "/fips_enabled"}
	}
	return []string{group + "/"}
}

// restricted reports whether Karpenter ignores a pod that selects by a label.
func restricted(key string) bool {
	return key == corev1.LabelHostname || strings.HasPrefix(key, karpenterGroup+"/") && key != poolLabel && key != capacityTypeLabel
}

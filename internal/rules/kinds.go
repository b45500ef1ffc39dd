package rules

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// IsRule reports whether objects of a kind can bear on a pod's admission or
// placement by themselves.
func IsRule(kind schema.GroupKind) bool {
	switch kind.Group {
	case "":
		return slices.Contains([]string{"Namespace", "ResourceQuota", "LimitRange", "Node"}, kind.Kind)
	case "scheduling.k8s.io", "node.k8s.io", "admissionregistration.k8s.io", "karpenter.sh", "podtailor.dev", "kyverno.io", "policies.kyverno.io":
		return true
	}
	return strings.HasSuffix(kind.Group, ".gatekeeper.sh")
}

// CRD returns the definition of a custom kind, or nil.
func (s *Set) CRD(kind schema.GroupKind) *manifest.Object {
	return cmp.Or(s.ask(Question{Form: definition, Kind: kind})...)
}

// Definition is the content of a kind's CRD, or nil.
func (s *Set) Definition(kind schema.GroupKind) map[string]any {
	if crd := s.CRD(kind); crd != nil {
		return crd.Object
	}
	return nil
}

// CustomKinds visits the kinds that have a CRD, in no fixed order.
func (s *Set) CustomKinds() iter.Seq[schema.GroupKind] {
	s.ask(Question{Form: oneKind, Kind: crdKind})
	return maps.Keys(s.crds)
}

var crdKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

// definedBy is the kind that a CRD defines.
func definedBy(crd *manifest.Object) schema.GroupKind {
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	return schema.GroupKind{Group: group, Kind: kind}
}

// ParamKind is the kind from which an admission policy takes its parameters. It
// is empty for a policy without any.
func ParamKind(policy *manifest.Object) schema.GroupKind {
	named, _, _ := unstructured.NestedStringMap(policy.Object, "spec", "paramKind")
	return schema.FromAPIVersionAndKind(named["apiVersion"], named["kind"]).GroupKind()
}

// isParameter reports whether an admission policy takes its parameters from a kind.
func (s *Set) isParameter(kind schema.GroupKind) bool {
	const group = "admissionregistration.k8s.io"
	policies := slices.Concat(s.OfKind(group, "ValidatingAdmissionPolicy"), s.OfKind(group, "MutatingAdmissionPolicy"))
	return slices.ContainsFunc(policies, func(p *manifest.Object) bool { return kind == ParamKind(p) })
}

// Place returns the objects where a server would keep them: in namespace when
// they name none, and in none when their kind is cluster-scoped.
func (s *Set) Place(objects []*manifest.Object, namespace string) []*manifest.Object {
	scopes := map[schema.GroupKind]scope{}
	placed := make([]*manifest.Object, len(objects))
	for i, o := range objects {
		kind := o.GroupVersionKind().GroupKind()
		if _, ok := scopes[kind]; !ok {
			scopes[kind] = s.scopeOf(kind)
		}
		switch placed[i] = o; {
		case scopes[kind] == namespaced && namesNoNamespace(o):
			placed[i] = o.InNamespace(namespace)
		case scopes[kind] == clusterWide && o.GetNamespace() != "":
			placed[i] = o.Holding(fieldpath.Keys("metadata", "namespace").Delete(o.Object))
		}
	}
	return placed
}

// namesNoNamespace is false for one of the wrong type, which decoding reports.
func namesNoNamespace(o *manifest.Object) bool {
	value, _ := fieldpath.Keys("metadata", "namespace").Get(o.Object)
	return value == nil || value == ""
}

type scope int

const (
	namespaced scope = iota
	clusterWide
	asWritten
)

func (s *Set) scopeOf(kind schema.GroupKind) scope {
	if crd := s.CRD(kind); crd != nil {
		if written, _ := fieldpath.Keys("spec", "scope").Get(crd.Object); written == "Cluster" {
			return clusterWide
		}
		return namespaced
	}
	switch kind.Group {
	case "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io", "node.k8s.io", "karpenter.sh",
		"constraints.gatekeeper.sh", "templates.gatekeeper.sh", "mutations.gatekeeper.sh", "expansion.gatekeeper.sh", "externaldata.gatekeeper.sh", "syncset.gatekeeper.sh":
		return clusterWide
	case "policies.kyverno.io":
		if kind.Kind != "PolicyException" && !strings.HasPrefix(kind.Kind, "Namespaced") {
			return clusterWide
		}
	}
	switch kind.String() {
	case "Namespace", "Node", "PersistentVolume", "PriorityClass.scheduling.k8s.io",
		"StorageClass.storage.k8s.io", "CSIDriver.storage.k8s.io", "IngressClass.networking.k8s.io",
		"ClusterRole.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io",
		"ClusterPolicy.kyverno.io", "ClusterCleanupPolicy.kyverno.io", "GlobalContextEntry.kyverno.io",
		"SecurityContextConstraints.security.openshift.io", "ClusterIssuer.cert-manager.io", "ClusterPodProfile.podtailor.dev", "PodProducer.podtailor.dev", "Snapshot.podtailor.dev":
		return clusterWide
	}
	if strings.Contains(kind.Group, ".") && s.isParameter(kind) {
		return asWritten
	}
	return namespaced
}

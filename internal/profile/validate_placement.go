package profile

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
)

// placement refuses whatever would make a pod invalid once added to it. The API
// server's own validation lives in k8s.io/kubernetes, which the webhook must not
// link; a test compares the two.
func (c *checker) placement(at fieldpath.Path, spec *v1alpha1.PodProfileSpec) {
	for i, toleration := range spec.Tolerations {
		c.toleration(at.Key("tolerations").Index(i), toleration)
	}
	c.labels(at.Key("nodeSelector"), spec.NodeSelector)
	if affinity := spec.Affinity; affinity != nil {
		c.nodeAffinity(at.Key("affinity", "nodeAffinity"), affinity.NodeAffinity)
		c.podAffinity(at.Key("affinity", "podAffinity"), affinity.PodAffinity)
		c.podAffinity(at.Key("affinity", "podAntiAffinity"), affinity.PodAntiAffinity)
	}
	for i, spread := range spec.TopologySpreadConstraints {
		at := at.Key("topologySpreadConstraints").Index(i)
		c.spread(at, spread)
		repeated := slices.ContainsFunc(spec.TopologySpreadConstraints[:i], func(earlier v1alpha1.TopologySpreadConstraint) bool {
			return earlier.TopologyKey == spread.TopologyKey && earlier.WhenUnsatisfiable == spread.WhenUnsatisfiable
		})
		c.require(!repeated, at, "repeats the topologyKey and whenUnsatisfiable of an earlier entry")
	}
}

func (c *checker) toleration(at fieldpath.Path, t v1alpha1.Toleration) {
	c.oneOf(at.Key("operator"), t.Operator, "", "Equal", "Exists")
	c.oneOf(at.Key("effect"), t.Effect, "", "NoSchedule", "PreferNoSchedule", "NoExecute")
	if t.Key == "" {
		c.require(t.Operator == "Exists", at.Key("operator"), "must be Exists when there is no key")
	} else {
		c.labelKey(at.Key("key"), v1alpha1.LabelKey(t.Key))
	}
	c.labelValue(at.Key("value"), t.Value)
	c.require(t.Operator != "Exists" || t.Value == "", at.Key("value"), "must be empty when the operator is Exists")
	c.require(t.TolerationSeconds == nil || t.Effect == "NoExecute", at.Key("effect"), "must be NoExecute when tolerationSeconds is set")
}

func (c *checker) nodeAffinity(at fieldpath.Path, affinity *v1alpha1.NodeAffinity) {
	if affinity == nil {
		return
	}
	if affinity.Required != nil {
		at := at.Key(required, "nodeSelectorTerms")
		c.require(len(affinity.Required.NodeSelectorTerms) > 0, at, "must not be empty")
		for i, term := range affinity.Required.NodeSelectorTerms {
			c.nodeTerm(at.Index(i), term)
		}
	}
	for i, term := range affinity.Preferred {
		c.weight(at.Key(preferred).Index(i), term.Weight)
		c.nodeTerm(at.Key(preferred).Index(i).Key("preference"), term.Preference)
	}
}

func (c *checker) weight(term fieldpath.Path, weight int32) {
	c.require(weight >= 1 && weight <= 100, term.Key("weight"), "must be from 1 to 100")
}

func (c *checker) nodeTerm(at fieldpath.Path, term v1alpha1.NodeSelectorTerm) {
	c.require(len(term.MatchExpressions)+len(term.MatchFields) > 0, at, "has no requirement, so it matches no node")
	for i, r := range term.MatchExpressions {
		c.requirement(at.Key("matchExpressions").Index(i), r, "Gt", "Lt")
	}
	for i, r := range term.MatchFields {
		at := at.Key("matchFields").Index(i)
		c.oneOf(at.Key("key"), r.Key, "metadata.name")
		c.oneOf(at.Key("operator"), r.Operator, "In", "NotIn")
		c.require(len(r.Values) == 1, at.Key("values"), "must be one node's name")
		for i, name := range r.Values {
			c.valid(at.Key("values").Index(i), name, validation.IsDNS1123Subdomain, "node name")
		}
	}
}

func (c *checker) podAffinity(at fieldpath.Path, affinity *v1alpha1.PodAffinity) {
	if affinity == nil {
		return
	}
	for i, term := range affinity.Required {
		c.podTerm(at.Key(required).Index(i), term)
	}
	for i, term := range affinity.Preferred {
		c.weight(at.Key(preferred).Index(i), term.Weight)
		c.podTerm(at.Key(preferred).Index(i).Key("podAffinityTerm"), term.PodAffinityTerm)
	}
}

func (c *checker) podTerm(at fieldpath.Path, term v1alpha1.PodAffinityTerm) {
	c.peers(at, term.Peers)
	c.selector(at.Key("namespaceSelector"), term.NamespaceSelector)
	for i, name := range term.Namespaces {
		c.valid(at.Key("namespaces").Index(i), name, validation.IsDNS1123Label, "namespace name")
	}
	for i, key := range term.MismatchLabelKeys {
		at := at.Key("mismatchLabelKeys").Index(i)
		c.labelKey(at, key)
		c.require(term.LabelSelector != nil, at, "needs a labelSelector")
		c.require(!slices.Contains(term.MatchLabelKeys, key), at, "is also in matchLabelKeys")
	}
}

func (c *checker) peers(at fieldpath.Path, peers v1alpha1.Peers) {
	c.labelKey(at.Key("topologyKey"), peers.TopologyKey)
	c.require(len(peers.MatchLabelKeys) <= v1alpha1.MaxMatchLabelKeys, at.Key("matchLabelKeys"),
		fmt.Sprintf("has %d entries, past the limit of %d", len(peers.MatchLabelKeys), v1alpha1.MaxMatchLabelKeys))
	var used []string
	for _, r := range c.selector(at.Key("labelSelector"), peers.LabelSelector) {
		used = append(used, r.Key())
	}
	for i, key := range peers.MatchLabelKeys {
		at := at.Key("matchLabelKeys").Index(i)
		c.labelKey(at, key)
		c.require(peers.LabelSelector != nil, at, "needs a labelSelector")
		c.require(!slices.Contains(used, string(key)), at, "is already in the labelSelector or in this list")
		used = append(used, string(key))
	}
}

func (c *checker) spread(at fieldpath.Path, spread v1alpha1.TopologySpreadConstraint) {
	c.peers(at, spread.Peers)
	c.require(spread.MaxSkew >= 1, at.Key("maxSkew"), "must be at least 1")
	c.oneOf(at.Key("whenUnsatisfiable"), spread.WhenUnsatisfiable, "DoNotSchedule", "ScheduleAnyway")
	if spread.MinDomains != nil {
		c.require(*spread.MinDomains >= 1, at.Key("minDomains"), "must be at least 1")
		c.require(spread.WhenUnsatisfiable == "DoNotSchedule", at.Key("minDomains"), "needs whenUnsatisfiable to be DoNotSchedule")
	}
	if policy := spread.NodeAffinityPolicy; policy != nil {
		c.oneOf(at.Key("nodeAffinityPolicy"), *policy, "Honor", "Ignore")
	}
	if policy := spread.NodeTaintsPolicy; policy != nil {
		c.oneOf(at.Key("nodeTaintsPolicy"), *policy, "Honor", "Ignore")
	}
}

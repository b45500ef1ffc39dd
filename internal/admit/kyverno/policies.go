package kyverno

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
)

// Kyverno's API groups: that of policies made of rules, and that of CEL ones.
const (
	rulesGroup = "kyverno.io"
	celGroup   = "policies.kyverno.io"
)

func isOwnKind(kind schema.GroupKind) bool { return kind.Group == rulesGroup || kind.Group == celGroup }

// admissionPolicies lists the policies that do more than generate or clean up.
func admissionPolicies(set *rules.Set) []*manifest.Object {
	var policies []*manifest.Object
	for _, o := range set.OfKinds(isOwnKind) {
		switch kind := o.GetKind(); {
		case o.Group() == rulesGroup && (kind == "ClusterPolicy" || kind == "Policy"):
			if len(fieldpath.Under(o.Object["spec"], "generate")) == 0 || len(fieldpath.Under(o.Object["spec"], "validate", "mutate", "verifyImages")) > 0 {
				policies = append(policies, o)
			}
		case o.Group() == celGroup && (strings.HasSuffix(kind, "ValidatingPolicy") || strings.HasSuffix(kind, "MutatingPolicy")):
			policies = append(policies, o)
		}
	}
	return policies
}

func namespaced(policy *manifest.Object) bool {
	kind := policy.GetKind()
	return policy.GetNamespace() != "" && (kind == "Policy" || strings.HasPrefix(kind, "Namespaced"))
}

// binding reports whether a policy can refuse or change anything, anywhere.
func binding(policy *manifest.Object) bool {
	spec := policy.Object["spec"]
	if policy.Group() == celGroup {
		actions, _, _ := unstructured.NestedStringSlice(policy.Object, "spec", "validationActions")
		return len(actions) == 0 || slices.Contains(actions, "Deny")
	}
	return len(fieldpath.Under(spec, "mutate", "verifyImages")) > 0 ||
		slices.ContainsFunc(fieldpath.Under(spec, "validationFailureAction", "failureAction", "action"), func(action any) bool {
			return action == "Enforce" || action == "enforce"
		})
}

// referredObjects lists what the policies may read besides the request.
func referredObjects(set *rules.Set, policies []*manifest.Object) []*manifest.Object {
	kinds := map[string]bool{}
	for _, p := range policies {
		if len(fieldpath.Under(p.Object["spec"], "configMap")) > 0 {
			kinds["ConfigMap"] = true
		}
		for _, kind := range fieldpath.Under(fieldpath.Under(p.Object["spec"], "paramKind"), "kind") {
			if name, ok := kind.(string); ok {
				kinds[name] = true
			}
		}
	}
	return set.OfKinds(func(k schema.GroupKind) bool {
		return kinds[k.Kind] || k.Kind == "PolicyException" && isOwnKind(k) || k.Group == rbacv1.GroupName && strings.HasSuffix(k.Kind, "RoleBinding")
	})
}

func newLoad(set *rules.Set, policies, objects []*manifest.Object) (wire.Load, error) {
	var all []json.RawMessage
	for _, o := range slices.Concat(policies, objects) {
		data, err := json.Marshal(admit.WithoutSecrets(o.Object))
		if err != nil {
			return wire.Load{}, o.Errorf(nil, "%w", err)
		}
		all = append(all, data)
	}
	load := wire.Load{Policies: all[:len(policies)], Objects: all[len(policies):]}
	// Kyverno's chart names the ConfigMap after its release, or as the user says.
	for _, o := range set.OfKind("", "ConfigMap") {
		filters, found, _ := unstructured.NestedString(o.Object, "data", "resourceFilters")
		if strings.HasPrefix(filters, "[") || found && strings.Contains(o.GetName(), "kyverno") || o.GetName() == "kyverno" && o.GetNamespace() == "kyverno" {
			config := corev1.ConfigMap{Data: map[string]string{}}
			if err := o.Decode(&config); err != nil {
				return wire.Load{}, err
			}
			load.Config = config.Data
		}
	}
	return load, nil
}

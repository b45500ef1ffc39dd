package export

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
)

const (
	containers = "containers"
	required   = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred  = "preferredDuringSchedulingIgnoredDuringExecution"
	termsPath  = "affinity.nodeAffinity." + required + ".nodeSelectorTerms"
)

// The fields of a profile, and of its entries for containers, that a policy can
// express. Any other is refused, so a new field is never dropped in silence.
var (
	profileFields   = []string{"priority", "namespaceSelector", "podSelector", "ownerKinds", containers, "tolerations", "nodeSelector", "affinity", "topologySpreadConstraints"}
	containerFields = []string{"name", "roles", "default", "override", "remove"}
)

// list is a list of a pod's spec that profiles add to.
type list struct {
	Path string
	// Same is the expression for whether the entries a and b stand for each other.
	Same string
}

func lists() []list {
	all := []list{
		{"tolerations", `["key", "value", "effect"].all(k, a[?k].orValue("") == b[?k].orValue("")) && (a.?operator.orValue("") == "Exists") == (b.?operator.orValue("") == "Exists")`},
		{"topologySpreadConstraints", "a.topologyKey == b.topologyKey && a.whenUnsatisfiable == b.whenUnsatisfiable"},
		{"affinity.nodeAffinity." + preferred, "a == b"},
	}
	for _, kind := range []string{"affinity.podAffinity.", "affinity.podAntiAffinity."} {
		all = append(all, list{kind + required, "a == b"}, list{kind + preferred, "a == b"})
	}
	return all
}

// compiled is one profile, as the data of a policy.
type compiled struct {
	profile *profile.Profile
	// Name is for comments, and Variable holds Data for a pod that Selects accepts.
	Name, Variable, Selects string
	Data                    map[string]any
	// Terms counts the alternatives of the required node affinity.
	Terms int

	// maySelect is Selects without what a match condition cannot read.
	maySelect string
	resources []string
}

func compile(o *manifest.Object) (*compiled, error) {
	p, err := profile.Read(o)
	if err != nil {
		return nil, err
	}
	if err := refuseUnknown(o); err != nil {
		return nil, err
	}
	var decoded v1alpha1.ClusterPodProfile
	if err := manifest.Convert(profile.WithoutNulls(o.Object), &decoded); err != nil {
		return nil, o.Errorf(nil, "%w", err)
	}
	c := &compiled{profile: p, Name: literal(p.Ref.String()), Data: map[string]any{}}
	c.maySelect, c.Selects = selection(p.Ref.Namespace, &decoded.Spec)
	c.addRules(decoded.Spec.Containers, p.Ref.Kind == v1alpha1.ClusterPodProfileKind)
	return c, c.addPlacement(&decoded.Spec.PodProfileSpec)
}

func refuseUnknown(o *manifest.Object) (err error) {
	fieldpath.Walk(fieldpath.Keys("spec"), o.Object["spec"], func(at fieldpath.Path, value any) {
		unknown := len(at) > 1 && !slices.Contains(profileFields, at[1].Key) ||
			len(at) > 3 && at[1].Key == containers && !slices.Contains(containerFields, at[3].Key)
		if unknown && value != nil && err == nil {
			if at[1].Key == containers {
				at = at[:4]
			} else {
				at = at[:2]
			}
			err = o.Errorf(at, "a policy cannot express %s; use the webhook or the post-renderer for this profile", at)
		}
	})
	return err
}

var globToPattern = strings.NewReplacer("*", ".*", "?", ".")

// addRules orders the entries from the strongest: exact names, then globs, each
// from the last.
func (c *compiled) addRules(entries []v1alpha1.ContainerRule, clusterWide bool) {
	var exact, globs []any
	for _, entry := range slices.Backward(entries) {
		roles := []string{string(v1alpha1.RoleInit), string(v1alpha1.RoleSidecar), string(v1alpha1.RoleRegular)}
		roles = slices.DeleteFunc(roles, func(role string) bool {
			return len(entry.Roles) > 0 && !slices.Contains(entry.Roles, v1alpha1.Role(role))
		})
		rule := map[string]any{
			"name": "^" + globToPattern.Replace(entry.Name) + "$", "roles": roles, "clusterWide": clusterWide,
			"forced": c.layer(entry.Override, entry.Remove), "defaults": c.layer(entry.Default, nil),
		}
		if strings.ContainsAny(entry.Name, "*?") {
			globs = append(globs, rule)
		} else {
			exact = append(exact, rule)
		}
	}
	if len(entries) > 0 {
		c.Data[containers] = append(exact, globs...)
	}
}

// layer gives requests and limits by name, with an empty amount for a removal.
func (c *compiled) layer(resources v1alpha1.Resources, remove []string) map[string]any {
	out := map[string]any{}
	for side, given := range map[string]v1alpha1.ResourceList{"requests": resources.Requests, "limits": resources.Limits} {
		amounts := map[string]string{}
		for name, amount := range given {
			amounts[string(name)] = amount.String()
		}
		for _, key := range remove {
			if name, ok := strings.CutPrefix(key, side+"."); ok {
				amounts[name] = ""
			}
		}
		if len(amounts) > 0 {
			out[side], c.resources = amounts, slices.AppendSeq(c.resources, maps.Keys(amounts))
		}
	}
	return out
}

// addPlacement spells the entries as a server does a pod's, so that they compare equal.
func (c *compiled) addPlacement(spec *v1alpha1.PodProfileSpec) error {
	var pod corev1.PodSpec
	var content map[string]any
	placement := v1alpha1.PodProfileSpec{Tolerations: spec.Tolerations, Affinity: spec.Affinity, TopologySpreadConstraints: spec.TopologySpreadConstraints}
	if err := cmp.Or(manifest.Convert(placement, &pod), manifest.Convert(&pod, &content)); err != nil {
		return err
	}
	entries := func(path string) []any {
		value, _ := fieldpath.Keys(strings.Split(path, ".")...).Get(content)
		all, _ := value.([]any)
		return all
	}
	for _, l := range lists() {
		if all := entries(l.Path); len(all) > 0 {
			c.Data[l.Path] = all
		}
	}
	if c.Terms = len(entries(termsPath)); c.Terms > 0 {
		c.Data["nodeTerms"] = entries(termsPath)
	}
	var labels []any
	for _, key := range slices.Sorted(maps.Keys(spec.NodeSelector)) {
		labels = append(labels, []string{key, string(spec.NodeSelector[key])})
	}
	if len(labels) > 0 {
		c.Data["nodeSelector"] = labels
	}
	return nil
}

// Repeat is the expression for a list, once for each node term of the profile.
func (c *compiled) Repeat(name string) string {
	return join(slices.Repeat([]string{name}, c.Terms), " + ")
}

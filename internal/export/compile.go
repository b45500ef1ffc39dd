package export

import (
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
	containers      = "containers"
	securityContext = "securityContext"
	required        = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred       = "preferredDuringSchedulingIgnoredDuringExecution"
	termsPath       = "affinity.nodeAffinity." + required + ".nodeSelectorTerms"
)

// The fields of a profile, and of its entries for containers, that a policy can
// express. Any other is refused, so a new field is never dropped in silence.
var (
	profileFields = []string{
		"priority", "namespaceSelector", "podSelector", "ownerKinds", containers, "tolerations", "nodeSelector", "affinity", "topologySpreadConstraints",
		securityContext, "labels", "annotations", "imagePullSecrets",
	}
	containerFields = []string{"name", "roles", "default", "override", "remove", securityContext}
	securityFields  = []string{"runAsNonRoot", "runAsUser", "runAsGroup", "seccompProfile", "allowPrivilegeEscalation", "readOnlyRootFilesystem", "capabilities"}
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
		{"imagePullSecrets", "a == b"},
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
	// secures says that an entry for containers has a security context.
	secures bool
	// selectsBy and adds are the keys of the pod's labels that it reads and writes.
	selectsBy, adds []string
	source          *manifest.Object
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
	if err := manifest.Convert(fieldpath.WithoutNulls(o.Object), &decoded); err != nil {
		return nil, o.Errorf(nil, "%w", err)
	}
	c := &compiled{profile: p, source: o, Name: literal(p.Ref.String()), Data: map[string]any{}}
	c.maySelect, c.Selects = selection(p.Ref.Namespace, &decoded.Spec)
	c.addRules(decoded.Spec.Containers, p.Ref.Kind == v1alpha1.ClusterPodProfileKind)
	if s := decoded.Spec.SecurityContext; s != nil {
		c.Data[securityContext] = []any{asJSON(s)}
	}
	c.addKeys("nodeSelector", asJSON(decoded.Spec.NodeSelector))
	c.addKeys("annotations", asJSON(decoded.Spec.Annotations))
	c.adds = c.addKeys("labels", asJSON(decoded.Spec.Labels))
	for _, r := range requirements(decoded.Spec.PodSelector) {
		c.selectsBy = append(c.selectsBy, string(r.Key))
	}
	return c, c.addLists(&decoded.Spec)
}

func refuseUnknown(o *manifest.Object) (err error) {
	fieldpath.Walk(fieldpath.Keys("spec"), o.Object["spec"], func(at fieldpath.Path, value any) {
		var known []string
		switch n := len(at); {
		case n == 2:
			known = profileFields
		case n == 4 && at[1].Key == containers:
			known = containerFields
		case n > 2 && at[n-2].Key == securityContext && (n == 3 || n == 5 && at[1].Key == containers):
			known = securityFields
		}
		if known != nil && !slices.Contains(known, at[len(at)-1].Key) && value != nil && err == nil {
			err = o.Errorf(at, "a policy cannot express %s; use the webhook or the post-renderer for this profile", at)
		}
	})
	return err
}

// refuseChains refuses a label that a profile of the set selects by. A server runs a
// policy again after its own change, so that profile would act where the webhook's does not.
func refuseChains(all []*compiled) error {
	for _, c := range all {
		for _, key := range c.adds {
			if i := slices.IndexFunc(all, func(other *compiled) bool { return slices.Contains(other.selectsBy, key) }); i >= 0 {
				return c.source.Errorf(fieldpath.Keys("spec", "labels", key), "a policy cannot express the label %s, since %s selects pods by it", key, all[i].profile.Ref)
			}
		}
	}
	return nil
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
		if entry.SecurityContext != nil {
			rule[securityContext], c.secures = asJSON(entry.SecurityContext), true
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

func asJSON(value any) (fields map[string]any) {
	_ = manifest.Convert(value, &fields) // API types always convert
	return fields
}

// addKeys adds the entries for a map of the pod, and returns their keys.
func (c *compiled) addKeys(name string, entries map[string]any) []string {
	keys := slices.Sorted(maps.Keys(entries))
	var pairs []any
	for _, key := range keys {
		pairs = append(pairs, []any{key, entries[key]})
	}
	if len(pairs) > 0 {
		c.Data[name] = pairs
	}
	return keys
}

// addLists spells the entries as a server does a pod's, so that they compare equal.
func (c *compiled) addLists(spec *v1alpha1.ClusterPodProfileSpec) error {
	var pod corev1.PodSpec
	if err := manifest.Convert(spec, &pod); err != nil {
		return err
	}
	content := asJSON(&pod)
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
	return nil
}

// Repeat is the expression for a list, once for each node term of the profile.
func (c *compiled) Repeat(name string) string {
	return join(slices.Repeat([]string{name}, c.Terms), " + ")
}

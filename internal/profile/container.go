package profile

import (
	"maps"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/quantity"
)

// container is one container of a pod, and the changes planned for it.
type container struct {
	// list and index are its place in the pod's spec.
	list  string
	index int
	name  string
	role  v1alpha1.Role
	raw   map[string]any
	// has holds nil for a key that is null.
	has amounts
	// unreadable marks the resources that have something other than a quantity.
	unreadable map[corev1.ResourceName]bool
	plans      map[corev1.ResourceName]plan
}

func containersOf(pod map[string]any) []*container {
	var out []*container
	for _, list := range []string{"initContainers", "containers"} {
		for i, item := range listAt(pod, "spec", list) {
			raw, ok := item.(map[string]any)
			if !ok {
				continue
			}
			c := &container{list: list, index: i, role: v1alpha1.RoleRegular, raw: raw}
			c.name, _ = raw["name"].(string)
			if list == "initContainers" {
				c.role = v1alpha1.RoleInit
				if raw["restartPolicy"] == string(corev1.ContainerRestartPolicyAlways) {
					c.role = v1alpha1.RoleSidecar
				}
			}
			c.has, c.unreadable = readAmounts(mapAt(raw, "resources"))
			out = append(out, c)
		}
	}
	return out
}

func readAmounts(resources map[string]any) (has amounts, unreadable map[corev1.ResourceName]bool) {
	has, unreadable = amounts{}, map[corev1.ResourceName]bool{}
	for _, list := range []string{quantity.Requests, quantity.Limits} {
		for name, value := range mapAt(resources, list) {
			k := quantity.Key{List: list, Resource: corev1.ResourceName(name)}
			if value == nil {
				has[k] = nil
			} else if amount, err := quantity.Parse(value); err == nil {
				amount.RoundUp(resource.Milli)
				has[k] = &amount
			} else {
				unreadable[k.Resource] = true
			}
		}
	}
	return has, unreadable
}

// planned is the container's resources after its plans and the server's defaulting.
func (c *container) planned() corev1.ResourceRequirements {
	after := maps.Clone(c.has)
	for name, p := range c.plans {
		after[quantity.Request(name)], after[quantity.Limit(name)] = p.request.amount, p.limit.amount
	}
	out := after.requirements()
	for name, limit := range out.Limits {
		if _, ok := out.Requests[name]; !ok {
			out.Requests[name] = limit
		}
	}
	return out
}

func (a amounts) requirements() corev1.ResourceRequirements {
	out := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	for k, amount := range a {
		switch {
		case amount == nil:
		case k.List == quantity.Requests:
			out.Requests[k.Resource] = amount.DeepCopy()
		default:
			out.Limits[k.Resource] = amount.DeepCopy()
		}
	}
	return out
}

const limitRangerAnnotation = "kubernetes.io/limit-ranger"

var limitRangerEntry = regexp.MustCompile(`(?:: |; )([^;:]+) (request|limit) for (?:init )?container ([^;]+)`)

// limitRangeDefaults lists, by container, the keys that a LimitRange filled in
// before the webhook was called.
func limitRangeDefaults(annotations map[string]any) map[string]map[quantity.Key]bool {
	text, _ := annotations[limitRangerAnnotation].(string)
	out := map[string]map[quantity.Key]bool{}
	for _, m := range limitRangerEntry.FindAllStringSubmatch(text, -1) {
		if out[m[3]] == nil {
			out[m[3]] = map[quantity.Key]bool{}
		}
		for name := range strings.SplitSeq(m[1], ", ") {
			out[m[3]][quantity.Key{List: m[2] + "s", Resource: corev1.ResourceName(name)}] = true
		}
	}
	return out
}

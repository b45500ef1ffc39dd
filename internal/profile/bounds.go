package profile

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"podtailor.dev/podtailor/api/v1alpha1"
)

// keepAdmissible gives up the plans for which the server would refuse the pod.
// Giving one up can undo another, so it goes on until none is left to give up.
func (t *tailor) keepAdmissible(containers []*container) {
	if !slices.ContainsFunc(containers, func(c *container) bool { return len(c.plans) > 0 }) {
		return
	}
	for before := -1; before != len(t.Warnings); {
		before = len(t.Warnings)
		for _, c := range containers {
			t.keepContainer(c)
		}
		if before == len(t.Warnings) {
			t.keepPod(containers)
		}
	}
}

func (t *tailor) keepContainer(c *container) {
	if len(c.plans) == 0 || len(t.opts.LimitRanges) == 0 && !c.mentionsHugePages() {
		return
	}
	after := c.planned()
	for _, name := range sortedKeys(c.plans) {
		if why := t.outOfRange(corev1.LimitTypeContainer, name, after, c.removes(name)); why != "" {
			t.leave(c, name, why)
		}
	}
	after = c.planned()
	_, hasCPU := after.Requests[corev1.ResourceCPU]
	_, hasMemory := after.Requests[corev1.ResourceMemory]
	if hasCPU || hasMemory {
		return
	}
	for _, name := range sortedKeys(after.Requests) {
		if pageSize(name) > 0 {
			for _, name := range []corev1.ResourceName{name, corev1.ResourceCPU, corev1.ResourceMemory} {
				t.leave(c, name, "huge pages need cpu or memory")
			}
		}
	}
}

func (c *container) mentionsHugePages() bool {
	for k := range c.has {
		if pageSize(k.Resource) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(sortedKeys(c.plans), func(name corev1.ResourceName) bool { return pageSize(name) > 0 })
}

// removes reports whether the container's limit for a resource is to be absent
// by someone's wish, rather than until a LimitRange fills it in.
func (c *container) removes(name corev1.ResourceName) bool {
	limit := c.plans[name].limit
	return limit.amount == nil && limit.by != ""
}

func (t *tailor) keepPod(containers []*container) {
	podLevel, _ := readAmounts(mapAt(t.Pod, "spec", "resources"))
	if len(podLevel)+len(t.opts.LimitRanges) == 0 {
		return
	}
	var pod corev1.Pod
	changed, removed := map[corev1.ResourceName][]*container{}, map[corev1.ResourceName]bool{}
	for _, c := range containers {
		after := corev1.Container{Resources: c.planned()}
		if c.role == v1alpha1.RoleSidecar {
			after.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		if c.role == v1alpha1.RoleRegular {
			pod.Spec.Containers = append(pod.Spec.Containers, after)
		} else {
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, after)
		}
		for name := range c.plans {
			changed[name], removed[name] = append(changed[name], c), removed[name] || c.removes(name)
		}
	}
	pod.Spec.Resources = new(podLevel.requirements())
	var opts resourcehelper.PodResourcesOptions
	total := corev1.ResourceRequirements{Requests: resourcehelper.PodRequests(&pod, opts), Limits: resourcehelper.PodLimits(&pod, opts)}
	for _, name := range sortedKeys(changed) {
		why := overPodLevel(&pod, name)
		if why == "" {
			why = t.outOfRange(corev1.LimitTypePod, name, total, removed[name])
		}
		if why != "" {
			for _, c := range changed[name] {
				t.leave(c, name, why)
			}
		}
	}
}

// overPodLevel says how the containers would exceed the pod's own resources.
func overPodLevel(pod *corev1.Pod, name corev1.ResourceName) string {
	var opts resourcehelper.PodResourcesOptions
	requested := resourcehelper.AggregateContainerRequests(pod, opts)[name]
	if bound, ok := pod.Spec.Resources.Requests[name]; ok && above(&requested, &bound) {
		return "the containers would request more than the pod's own request of " + spell(&bound)
	}
	bound, ok := pod.Spec.Resources.Limits[name]
	exceeds := func(c corev1.Container) bool { return above(new(c.Resources.Limits[name]), &bound) }
	if ok && (above(&requested, &bound) || slices.ContainsFunc(pod.Spec.Containers, exceeds)) {
		return "the containers would exceed the pod's own limit of " + spell(&bound)
	}
	return ""
}

// outOfRange says which bound of a LimitRange the resources would cross.
func (t *tailor) outOfRange(scope corev1.LimitType, name corev1.ResourceName, after corev1.ResourceRequirements, removed bool) string {
	request, hasRequest := after.Requests[name]
	limit, hasLimit := after.Limits[name]
	for _, limitRange := range t.opts.LimitRanges {
		for _, item := range limitRange.Spec.Limits {
			if item.Type != scope {
				continue
			}
			crossed := func(what string, bound corev1.ResourceList) string {
				return fmt.Sprintf("LimitRange %q sets a %s of %s per %s", limitRange.Name, what, spell(new(bound[name])), scope)
			}
			if least, ok := item.Min[name]; ok && (hasRequest && above(&least, &request) || hasLimit && above(&least, &limit) || removed && !hasRequest) {
				return crossed("minimum", item.Min)
			}
			if most, ok := item.Max[name]; ok && (above(&request, &most) || above(&limit, &most) || removed && !hasLimit) {
				return crossed("maximum", item.Max)
			}
			ratio, ok := item.MaxLimitRequestRatio[name]
			// The server's own arithmetic, so that both agree at the boundary.
			tooWide := request.IsZero() || float64(limit.MilliValue())/float64(request.MilliValue())*1000 > float64(ratio.MilliValue())
			if ok && (hasLimit && tooWide || removed && !hasLimit) {
				return crossed("maximum ratio of limit to request", item.MaxLimitRequestRatio)
			}
		}
	}
	return ""
}

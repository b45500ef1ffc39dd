package quota

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// RolloutField is the field of a Deployment that a stuck rollout's violation names.
const RolloutField = "spec.strategy.rollingUpdate"

// Rollouts finds the Deployments whose rollout can never start: no old pod may
// go before a new one is ready, and a quota has no room for one more.
func (qs *Quotas) Rollouts(demands []Demand) (findings []result.Finding) {
	byNamespace := map[string][]Demand{}
	for _, d := range demands {
		byNamespace[d.Pod.Namespace.Name] = append(byNamespace[d.Pod.Namespace.Name], d)
	}
	for _, q := range qs.all {
		var totals map[corev1.ResourceName]*total
		for _, d := range byNamespace[q.Namespace] {
			if d.Transient || d.Surge == 0 || len(d.Owners) == 0 || d.Owners[0].Object.GetKind() != "Deployment" {
				continue
			}
			if totals == nil {
				totals = q.sum(byNamespace[q.Namespace])
			}
			if f, stuck := q.rollout(d, totals); stuck {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func (q *quota) rollout(d Demand, totals map[corev1.ResourceName]*total) (result.Finding, bool) {
	owner := manifest.New(d.Owners[0].Object.Object, result.Origin{})
	running, isRunning := q.running[owner.Ref().Unversioned()]
	replicas := d.Count.Min
	if d.Count.Max != nil && running.Pods > replicas {
		replicas = min(running.Pods, *d.Count.Max) // an autoscaler keeps it there
	}
	if replicas == 0 || !keepsEveryPod(owner, replicas) {
		return result.Finding{}, false
	}
	each := charge(&q.ResourceQuota, d.Pod.Pod, podEvaluator())
	for _, name := range slices.Sorted(maps.Keys(each)) {
		hard, beside := q.Status.Hard[name], totals[name].min.DeepCopy()
		if beside.Add(q.byOthers[name]); beside.Cmp(hard) > 0 {
			return result.Finding{}, false // Capacity reports that.
		}
		if isRunning {
			beside.Sub(times(each[name], d.Count.Min))
			beside.Add(held(running, name, each[name], replicas))
		}
		needed, one := beside.DeepCopy(), each[name]
		if needed.Add(one); needed.Cmp(hard) <= 0 {
			continue
		}
		f := result.Finding{
			Stage: result.StageCapacity, Severity: result.Warning, Rule: q.Name, Namespace: q.Namespace, Origin: q.origin, Object: owner.Ref(), Path: RolloutField,
			Hint:       "set " + RolloutField + " to maxSurge: 0 and maxUnavailable: 1, or raise the quota",
			Violations: []result.Violation{overQuota(string(name), hard, one, beside)},
		}
		which := "its next rollout"
		if isRunning && !runsAlready(running, d.Pod.Pod) {
			f.Severity, which = result.Error, "this rollout"
		}
		f.Message = fmt.Sprintf("%s can never start: no pod may be unavailable, and quota %s/%s allows %s=%s, but one more pod needs %s beside %s",
			which, q.Namespace, q.Name, name, &hard, &one, &beside)
		return f, true
	}
	return result.Finding{}, false
}

// keepsEveryPod reports whether a rolling update's maxUnavailable comes to zero.
func keepsEveryPod(deployment *manifest.Object, replicas int64) bool {
	var d appsv1.Deployment
	if deployment.Decode(&d) != nil || d.Spec.Paused || d.Spec.Strategy.RollingUpdate == nil {
		return false
	}
	unavailable, err := intstr.GetScaledValueFromIntOrPercent(d.Spec.Strategy.RollingUpdate.MaxUnavailable, int(replicas), false)
	return err == nil && unavailable == 0
}

// held is what the old pods keep once they are scaled to the new replicas. Where
// their number is unknown, podtailor assumes that they are no larger than the new ones.
func held(running rules.Usage, name corev1.ResourceName, each resource.Quantity, replicas int64) resource.Quantity {
	used := running.Used[name]
	if running.Pods > replicas {
		return times(*resource.NewMilliQuantity(used.MilliValue()/running.Pods, used.Format), replicas)
	}
	if most := times(each, replicas); running.Pods == 0 && most.Cmp(used) < 0 {
		return most
	}
	return used
}

func runsAlready(running rules.Usage, pod *corev1.Pod) bool {
	for name, digest := range Digests(pod) {
		if running.Containers[name] != digest {
			return false
		}
	}
	return true
}

// Digests gives a short hash of each container's image, command and resources.
// Other fields are left out, since webhooks add to them.
func Digests(pod *corev1.Pod) map[string]string {
	digests := map[string]string{}
	for c := range result.Containers(&pod.Spec) {
		data, _ := json.Marshal(corev1.Container{Image: c.Image, Command: c.Command, Args: c.Args, Resources: c.Resources}) // a container always encodes
		digests[c.Name] = fmt.Sprintf("%.3x", sha256.Sum256(data))
	}
	return digests
}

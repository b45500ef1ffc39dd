package doctor

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"

	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

var statusPath = fieldpath.Keys("status")

// quotas are those of the cluster and of --rules, by namespace, with the use of this moment.
type quotas map[string][]*usedQuota

type usedQuota struct {
	corev1.ResourceQuota
	source *manifest.Object
	// counted is what the pods take of a quota from --rules, which no controller has summed.
	counted corev1.ResourceList
}

// withoutUse is for the check: a running pod is part of what its quota has used,
// and must not be set against it.
func withoutUse(set *rules.Set) *rules.Set {
	all := slices.Clone(set.OfKind("", "ResourceQuota"))
	for i, q := range all {
		all[i] = q.With(statusPath, nil)
	}
	return set.With(all...)
}

func readQuotas(checked, inUse *rules.Set) (quotas, error) {
	qs := quotas{}
	for _, o := range checked.OfKind("", "ResourceQuota") {
		q := &usedQuota{source: o}
		if live := inUse.Get("", "ResourceQuota", o.GetNamespace(), o.GetName()); live != nil {
			o = o.With(statusPath, live.Object["status"])
		}
		if err := kube.Stored(o, &q.ResourceQuota); err != nil {
			return nil, err
		}
		q.Status.Hard = q.Spec.Hard
		qs[q.Namespace] = append(qs[q.Namespace], q)
	}
	return qs, nil
}

func (qs quotas) count(pod *corev1.Pod) {
	for _, q := range qs[pod.Namespace] {
		if q.source.Origin != result.InCluster {
			q.counted = quotav1.Add(q.counted, quota.Charge(&q.ResourceQuota, pod))
			q.Status.Used = quotav1.Max(q.Status.Used, q.counted)
		}
	}
}

// engine judges a further pod against the quotas, once all pods are counted.
func (qs quotas) engine() (*quota.Quotas, error) {
	var objects []*manifest.Object
	for _, namespace := range slices.Sorted(maps.Keys(qs)) {
		for _, q := range qs[namespace] {
			used := map[string]any{}
			for name, amount := range q.Status.Used {
				used[string(name)] = amount.String()
			}
			objects = append(objects, q.source.With(statusPath, map[string]any{"used": used}))
		}
	}
	return quota.New(rules.New(objects...), nil)
}

// overdrawn gives a finding for each quota that has more in use than it allows, of
// something that a running pod takes. That pod would not come back.
func (qs quotas) overdrawn(pod *corev1.Pod, namespace string) []result.Finding {
	var findings []result.Finding
	for _, q := range qs[namespace] {
		within, over := quotav1.LessThanOrEqual(q.Status.Used, q.Spec.Hard)
		if within {
			continue
		}
		slices.Sort(over)
		f, charge := result.Finding{Stage: result.StageQuota, Severity: result.Error, Rule: q.Name, Origin: q.source.Origin}, quota.Charge(&q.ResourceQuota, pod)
		var amounts []string
		for _, name := range over {
			if asked, takes := charge[name]; takes {
				used, hard := q.Status.Used[name].DeepCopy(), q.Spec.Hard[name]
				amounts = append(amounts, fmt.Sprintf("%s of %s %s", &used, &hard, name))
				used.Sub(hard)
				f.Violations = append(f.Violations, result.Violation{Reason: result.OverQuota, Key: string(name), Bound: hard.String(), Actual: asked.String(), Excess: used.String()})
			}
		}
		if len(amounts) > 0 {
			f.Message = fmt.Sprintf("quota %s is overdrawn, with %s in use, so a pod that ends is not replaced", q.Name, strings.Join(amounts, " and "))
			findings = append(findings, f)
		}
	}
	return findings
}

package live

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"

	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// usage charges each pod, and the claims of each StatefulSet's pod, to its
// topmost owner. What RBAC hides stays use with no known owner.
func (rd *reader) usage(ctx context.Context) ([]rules.Usage, error) {
	quotas := map[string][]*corev1.ResourceQuota{}
	for _, o := range rules.New(rd.objects...).OfKind("", "ResourceQuota") {
		q := &corev1.ResourceQuota{}
		if err := o.Decode(q); err != nil {
			return nil, err
		}
		q.Status.Hard = q.Spec.Hard
		quotas[q.Namespace] = append(quotas[q.Namespace], q)
	}
	byNamespace, err := inEach(ctx, slices.Collect(maps.Keys(quotas)), func(ctx context.Context, namespace string) ([]rules.Usage, error) {
		return rd.usageIn(ctx, namespace, quotas[namespace])
	})
	if err != nil {
		return nil, err
	}
	all := slices.Concat(slices.Collect(maps.Values(byNamespace))...)
	slices.SortFunc(all, func(a, b rules.Usage) int {
		return cmp.Or(cmp.Compare(a.Owner.Namespace, b.Owner.Namespace), cmp.Compare(a.Quota, b.Quota), cmp.Compare(a.Owner.String(), b.Owner.String()))
	})
	return all, nil
}

func (rd *reader) usageIn(ctx context.Context, namespace string, quotas []*corev1.ResourceQuota) ([]rules.Usage, error) {
	type key struct {
		owner result.Ref
		quota string
	}
	used := map[key]corev1.ResourceList{}
	charge := func(owner result.Ref, object runtime.Object) {
		for _, q := range quotas {
			if amounts := quota.Charge(q, object); len(amounts) > 0 {
				used[key{owner, q.Name}] = quotav1.Add(used[key{owner, q.Name}], amounts)
			}
		}
	}

	var pods []*corev1.Pod
	core, owners := rd.Typed.CoreV1(), rd.Owners(namespace)
	if err := Each(ctx, core.Pods(namespace).List, metav1.ListOptions{}, func(pod *corev1.Pod) { pods = append(pods, pod) }); err != nil {
		return nil, err
	}
	replicas := map[result.Ref][]*corev1.Pod{}
	claimants := map[string]result.Ref{}
	for _, pod := range pods {
		chain, err := owners.Of(ctx, pod)
		if err != nil {
			return nil, err
		}
		owner := result.Ref{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Name: pod.Name}
		if len(chain) > 0 {
			owner = chain[len(chain)-1]
		}
		// A ReplicaSet or Job whose own owner is hidden might be the inputs'.
		if owner.Kind == "ReplicaSet" && pod.Labels["pod-template-hash"] != "" || owner.Kind == "Job" && owners.hidden[jobKind] {
			continue
		}
		charge(owner, pod)
		if owner.Kind == "Deployment" && pod.Status.Phase != corev1.PodFailed {
			replicas[owner] = append(replicas[owner], pod)
		}
		for _, volume := range pod.Spec.Volumes {
			if claim := volume.PersistentVolumeClaim; claim != nil && len(chain) > 0 && chain[0].Kind == "StatefulSet" && claim.ClaimName == volume.Name+"-"+pod.Name {
				claimants[claim.ClaimName] = owner
			}
		}
	}
	if len(claimants) > 0 {
		err := Each(ctx, core.PersistentVolumeClaims(namespace).List, metav1.ListOptions{}, func(claim *corev1.PersistentVolumeClaim) {
			if owner, ok := claimants[claim.Name]; ok {
				charge(owner, claim)
			}
		})
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
	}
	var usage []rules.Usage
	for k, amounts := range used {
		usage = append(usage, rules.Usage{Owner: k.owner, Quota: k.quota, Used: amounts, Pods: int64(len(replicas[k.owner])), Containers: sharedDigests(replicas[k.owner])})
	}
	return usage, nil
}

// sharedDigests is nil for pods that differ, as they do during a rollout.
func sharedDigests(pods []*corev1.Pod) map[string]string {
	if len(pods) == 0 {
		return nil
	}
	first := quota.Digests(pods[0])
	if slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return !maps.Equal(quota.Digests(pod), first) }) {
		return nil
	}
	return first
}

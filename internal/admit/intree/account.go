package intree

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	api "k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/plugin/pkg/admission/serviceaccount"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/result"
)

// accounts is the ServiceAccount plugin over one store of accounts.
type accounts struct {
	*serviceaccount.Plugin
	store cache.Store
}

func newAccounts() accounts {
	client := emptyCluster()
	factory := informers.NewSharedInformerFactory(client, 0)
	a := accounts{serviceaccount.NewServiceAccount(), factory.Core().V1().ServiceAccounts().Informer().GetStore()}
	a.SetExternalKubeClientSet(client)
	a.SetExternalKubeInformerFactory(factory)
	return a
}

// applyAccount makes up the pod's service account, unless it is known or known
// to be missing. What it makes up is kept apart, since another pod of the same
// account may have to be refused.
func (p *plugins) applyAccount(ctx context.Context, req *admit.Request, pod *api.Pod) admit.Outcome {
	const defaultName = serviceaccount.DefaultServiceAccountName
	var out admit.Outcome
	written, namespace := pod.Spec.ServiceAccountName, req.Namespace.Name
	known := func(name string) bool { return p.rules.Get("", "ServiceAccount", namespace, name) != nil }
	plugin, name := p.knownAccounts, cmp.Or(written, defaultName)
	if listed := p.rules.Snapshot && known(defaultName); !known(name) && (!listed || req.Spawned) {
		plugin = p.assumedAccounts
		_ = plugin.store.Add(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}) // fails only without metadata
		if name != defaultName && !req.Spawned {
			out.Assumptions = []string{fmt.Sprintf("ServiceAccount %s/%s is assumed to exist", namespace, name)}
		}
	}
	volumes := len(pod.Spec.Volumes)
	out.Add(refusal(result.StageServiceAccount, written, plugin.Admit(ctx, req.Attributes(pod), nil)))
	if len(pod.Spec.Volumes) > volumes {
		nameTokenVolume(pod)
	}
	return out
}

// nameTokenVolume replaces the random name of the volume just added.
func nameTokenVolume(pod *api.Pod) {
	const stable = serviceaccount.ServiceAccountVolumeName + "-" + kube.NameSuffix
	volume := &pod.Spec.Volumes[len(pod.Spec.Volumes)-1]
	for _, containers := range [][]api.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for _, c := range containers {
			for i := range c.VolumeMounts {
				if c.VolumeMounts[i].Name == volume.Name {
					c.VolumeMounts[i].Name = stable
				}
			}
		}
	}
	volume.Name = stable
}

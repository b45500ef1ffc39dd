package live

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// exampleKinds are read whole to learn from.
var exampleKinds = []string{
	"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "ReplicaSet.apps", "Job.batch", "CronJob.batch", "Namespace",
	"MutatingWebhookConfiguration.admissionregistration.k8s.io",
}

// Examples reads what learn needs: the workloads, a pod of each, the pods that
// operators own, those owners and their CRDs. listed holds the kinds that were read
// already. What RBAC hides is left out, and named in hidden.
func (c *Client) Examples(ctx context.Context, listed map[schema.GroupKind][]*manifest.Object) (objects []*manifest.Object, hidden []string, err error) {
	var mutex sync.Mutex
	keep := func(kind schema.GroupKind, found []*manifest.Object, err error) error {
		mutex.Lock()
		defer mutex.Unlock()
		if apierrors.IsForbidden(err) || Broken(kind, err) != "" {
			hidden = append(hidden, kind.String())
			return nil
		}
		objects = append(objects, found...)
		return err
	}
	var kinds []schema.GroupKind
	for _, name := range exampleKinds {
		kinds = append(kinds, schema.ParseGroupKind(name))
	}
	kinds = append(kinds, schema.GroupKind{Kind: "Pod"})
	// Each round reads the owners of what the last one found.
	for asked := sets.New(kinds...); len(kinds) > 0; {
		from := len(objects)
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(parallelRequests)
		for _, kind := range kinds {
			group.Go(func() error {
				found, err := c.examplesOf(ctx, kind, listed)
				return keep(kind, found, err)
			})
		}
		if err := group.Wait(); err != nil {
			return nil, nil, err
		}
		kinds = nil
		for _, o := range objects[from:] {
			if r := learn.OwnerOf(o); r != nil && !asked.Has(learn.KindOf(r)) && !kube.IsBuiltIn(learn.KindOf(r).Group) {
				kinds, asked = append(kinds, learn.KindOf(r)), asked.Insert(learn.KindOf(r))
			}
		}
	}
	slices.Sort(hidden)
	return objects, hidden, nil
}

func (c *Client) examplesOf(ctx context.Context, kind schema.GroupKind, listed map[schema.GroupKind][]*manifest.Object) ([]*manifest.Object, error) {
	if objects, ok := listed[kind]; ok {
		return objects, nil
	}
	if _, served := c.served.kinds[kind]; served && kind.String() == "Pod" {
		return c.examplePods(ctx)
	}
	// A Deployment keeps old ReplicaSets, which have no pods.
	objects, err := c.listSome(ctx, kind, "", func(o *manifest.Object) bool {
		replicas, _, _ := unstructured.NestedInt64(o.Object, "spec", "replicas")
		return kind.Kind != "ReplicaSet" || replicas > 0
	})
	if served, ok := c.served.kinds[kind]; ok && err == nil && !kube.IsBuiltIn(kind.Group) {
		if crd, err := c.get(ctx, crdKind, served.GroupResource().String()); err == nil { // it only helps to name settings
			objects = append(objects, crd)
		}
	}
	return objects, err
}

// examplePods keeps all that operators own, and the newest of each revision of a built-in workload.
func (c *Client) examplePods(ctx context.Context) ([]*manifest.Object, error) {
	taken := map[[2]string]*corev1.Pod{}
	err := c.listAllPods(ctx, func(pod *corev1.Pod) {
		owner := learn.OwnerOf(pod)
		if owner == nil || pod.DeletionTimestamp != nil {
			return
		}
		key := [2]string{pod.Namespace, pod.Name}
		if kube.IsBuiltIn(learn.KindOf(owner).Group) {
			key[1] = strings.Join([]string{owner.Kind, owner.Name, pod.Labels[appsv1.ControllerRevisionHashLabelKey]}, "/")
		}
		if other := taken[key]; other == nil || other.CreationTimestamp.Before(&pod.CreationTimestamp) {
			taken[key] = pod
		}
	})
	if err != nil {
		return nil, err
	}
	var pods []*manifest.Object
	for _, pod := range taken {
		pod.APIVersion, pod.Kind, pod.Status = "v1", "Pod", corev1.PodStatus{}
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pod)
		if err != nil {
			return nil, err
		}
		pods = append(pods, manifest.New(content, result.InCluster))
	}
	return pods, nil
}

// takeLearnt adds producers for the operators and injectors that the catalogue lacks.
func (rd *reader) takeLearnt(ctx context.Context, _ *rules.Set) error {
	objects, _, err := rd.Examples(ctx, rd.workloads) // what cannot be learnt is reported as not predicted
	if err != nil {
		return err
	}
	catalogue, err := producer.Load(rules.New(slices.Concat(objects, rd.objects)...), nil, rd.version)
	if err != nil {
		return err
	}
	learnt, err := learn.From(objects, catalogue)
	if err != nil {
		return err
	}
	producers, err := learnt.Objects()
	for _, o := range producers {
		rd.keep(manifest.New(o.Object, result.InCluster))
	}
	for _, kind := range learnt.Kinds {
		err = cmp.Or(err, rd.takeCRD(ctx, kind))
	}
	return err
}

package doctor

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// inventory is what runs in the cluster, grouped by who is responsible for it.
type inventory struct {
	workloads []*workload
	// byRef also leads from a workload that a workload owns to that workload.
	byRef  map[result.Ref]*workload
	census census
	// unread says what could not be read, of the kinds that doctor can do without.
	unread []string
}

// observe takes the kinds that are already listed, for all namespaces, as they are.
func observe(ctx context.Context, client *live.Client, namespace string, set *rules.Set, listed map[schema.GroupKind][]*manifest.Object) (*inventory, error) {
	catalogue, err := producer.Load(set, nil, set.KubeVersion)
	if err != nil {
		return nil, err
	}
	// Owners come before what they may own.
	kinds, _ := catalogue.Kinds()
	for _, kind := range []string{"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "CronJob.batch", "Job.batch", "ReplicaSet.apps", "ReplicationController"} {
		kinds = append(kinds, schema.ParseGroupKind(kind))
	}
	w := &inventory{byRef: map[result.Ref]*workload{}, census: census{client, namespace, map[string][]map[string]string{}, map[string]bool{}}}
	owners := client.Owners(namespace)
	for _, kind := range kinds {
		objects, ok := listed[kind]
		if !ok {
			objects, err = client.List(ctx, kind, namespace)
			if err := w.tolerate(kind, err); err != nil {
				return nil, err
			}
		}
		owners.Know(kind, objects)
		for _, o := range objects {
			elsewhere := namespace != "" && o.GetNamespace() != "" && o.GetNamespace() != namespace
			if elsewhere || o.GetDeletionTimestamp() != nil {
				continue
			}
			chain, err := owners.Of(ctx, o)
			if err != nil {
				return nil, err
			}
			w.addOwner(o, chain)
		}
	}
	if err := w.addPods(ctx, client, namespace, owners); err != nil {
		return nil, err
	}
	w.workloads = slices.DeleteFunc(w.workloads, (*workload).isIdle)
	return w, w.tolerate(schema.GroupKind{Kind: "Event"}, w.addEvents(ctx, client, namespace))
}

func (w *inventory) tolerate(kind schema.GroupKind, err error) error {
	reason, what := live.Broken(kind, err), kind.Kind+" objects"
	if apierrors.IsForbidden(err) {
		reason = "RBAC forbids listing them"
	}
	if reason == "" {
		return err
	}
	if kind.Kind == "Event" {
		what = "Events"
	}
	w.unread = append(w.unread, what+" were not examined: "+reason)
	return nil
}

// responsible finds the workload among an object's owners.
func (w *inventory) responsible(chain []result.Ref) *workload {
	for _, ref := range chain {
		if p := w.byRef[ref.Unversioned()]; p != nil {
			return p
		}
	}
	return nil
}

func (w *inventory) addOwner(o *manifest.Object, chain []result.Ref) {
	p := w.responsible(chain)
	if p == nil {
		p = &workload{owner: o, above: chain}
		w.workloads = append(w.workloads, p)
	}
	w.byRef[o.Ref().Unversioned()] = p
	p.observeWorkload(o)
}

func (w *inventory) addPods(ctx context.Context, client *live.Client, namespace string, owners *live.Owners) error {
	var failed error
	err := eachPod(ctx, client, namespace, func(pod *corev1.Pod) {
		if failed != nil {
			return
		}
		pod.ManagedFields = nil
		var chain []result.Ref
		chain, failed = owners.Of(ctx, pod)
		p := w.responsible(chain)
		if p == nil {
			p = &workload{above: chain}
			w.workloads = append(w.workloads, p)
			if len(chain) > 0 {
				w.byRef[chain[0].Unversioned()] = p
			}
		}
		p.observePod(pod)
		w.census.count(pod)
	})
	return cmp.Or(err, failed)
}

// addEvents finds the refusals that StatefulSets, DaemonSets and Jobs report
// nowhere else.
func (w *inventory) addEvents(ctx context.Context, client *live.Client, namespace string) error {
	latest := map[*workload]time.Time{}
	return live.Each(ctx, client.Typed.CoreV1().Events(namespace).List, metav1.ListOptions{FieldSelector: "reason=FailedCreate"}, func(e *corev1.Event) {
		about := result.Ref{Kind: e.InvolvedObject.Kind, Namespace: e.InvolvedObject.Namespace, Name: e.InvolvedObject.Name}
		if p := w.byRef[about]; p != nil && !p.refusalIsCurrent && !e.LastTimestamp.Time.Before(latest[p]) {
			p.refusal, latest[p] = e.Message, e.LastTimestamp.Time
		}
	})
}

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
	"k8s.io/apimachinery/pkg/types"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// inventory is what runs in the cluster, grouped by who is responsible for it.
type inventory struct {
	workloads []*workload
	// byRef also leads from an object that a workload owns to that workload.
	byRef       map[result.Ref]*workload
	controllers map[types.UID]*controller
	// deployments leads from a ReplicaSet to its Deployment.
	deployments map[*controller]*controller
	census      census
	// unread says what could not be read, of the kinds that doctor can do without.
	unread []string
}

// observe takes the kinds that are already listed, for all namespaces, as they are.
func observe(ctx context.Context, client *live.Client, namespace string, set *rules.Set, listed map[schema.GroupKind][]*manifest.Object, used quotas) (*inventory, error) {
	catalogue, err := producer.Load(set, nil, set.KubeVersion)
	if err != nil {
		return nil, err
	}
	// Owners come before what they may own.
	kinds, _ := catalogue.Kinds()
	for _, kind := range []string{"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "CronJob.batch", "Job.batch", "ReplicaSet.apps", "ReplicationController"} {
		kinds = append(kinds, schema.ParseGroupKind(kind))
	}
	w := &inventory{
		byRef: map[result.Ref]*workload{}, controllers: map[types.UID]*controller{}, deployments: map[*controller]*controller{},
		census: census{client, namespace, map[string][]map[string]string{}, map[string]bool{}},
	}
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
	if err := w.addPods(ctx, client, namespace, owners, used); err != nil {
		return nil, err
	}
	err = w.tolerate(schema.GroupKind{Kind: "Event"}, w.addEvents(ctx, client, namespace))
	w.workloads = slices.DeleteFunc(w.workloads, (*workload).isIdle)
	return w, err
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
	if !kube.IsWorkload(o.GroupVersionKind().GroupKind()) {
		return
	}
	c := &controller{Object: o}
	w.controllers[o.GetUID()] = c
	if above := w.controllerOf(o); above != nil && above.GetKind() == "Deployment" {
		above.sets, w.deployments[c] = append(above.sets, c), above
	} else {
		p.controllers = append(p.controllers, c)
	}
}

func (w *inventory) controllerOf(o metav1.Object) *controller {
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		return w.controllers[owner.UID]
	}
	return nil
}

func (w *inventory) addPods(ctx context.Context, client *live.Client, namespace string, owners *live.Owners, used quotas) error {
	var failed error
	now := time.Now()
	err := client.EachPod(ctx, namespace, func(pod *corev1.Pod) {
		used.count(pod)
		w.countFor(w.controllerOf(pod), pod)
		if failed != nil || !isExamined(pod) {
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
		p.pods++
		if pending := pendingOf(pod, now); pending != nil {
			p.pending = append(p.pending, pending)
		}
		if p.sample == nil || p.sample.CreationTimestamp.Before(&pod.CreationTimestamp) {
			p.sample = pod
		}
		w.census.count(pod)
	})
	return cmp.Or(err, failed)
}

// countFor counts a pod for its controller, and for the Deployment of that.
func (w *inventory) countFor(c *controller, pod *corev1.Pod) {
	ready := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
	for ; c != nil; c = w.deployments[c] {
		if pod.DeletionTimestamp != nil {
			c.terminating = pod.Name
		} else if c.pods++; !ready {
			c.unready = cmp.Or(c.unready, pod.Name)
		}
	}
}

// addEvents finds the refusals that StatefulSets, DaemonSets and Jobs report
// nowhere else, and the volumes that keep a pod from starting.
func (w *inventory) addEvents(ctx context.Context, client *live.Client, namespace string) error {
	each := func(reason string, visit func(*corev1.Event)) error {
		return live.Each(ctx, client.Typed.CoreV1().Events(namespace).List, metav1.ListOptions{FieldSelector: "reason=" + reason}, visit)
	}
	err := each("FailedCreate", func(e *corev1.Event) {
		if c := w.controllers[e.InvolvedObject.UID]; c != nil && (c.event == nil || !e.LastTimestamp.Before(&c.event.LastTimestamp)) {
			c.event = e
		}
	})
	starting := map[types.UID]*pendingPod{}
	for _, p := range w.workloads {
		for _, pod := range p.pending {
			if pod.cause.Message == "" {
				starting[pod.UID] = pod
			}
		}
	}
	if err == nil && len(starting) > 0 {
		err = each("FailedMount", func(e *corev1.Event) {
			if pod := starting[e.InvolvedObject.UID]; pod != nil && (pod.cause.Message == "" || absent.MatchString(e.Message)) {
				pod.cause.Message = e.Message
			}
		})
	}
	for _, p := range w.workloads {
		p.pending = slices.DeleteFunc(p.pending, func(pod *pendingPod) bool { return pod.cause.Message == "" })
	}
	return err
}

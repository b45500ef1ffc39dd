package webhook

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
)

// cachedCluster is the Cluster as watches keep it.
type cachedCluster struct {
	cache  cache.Cache
	synced []func() bool

	mu sync.Mutex
	// profiles holds nil for an invalid one.
	profiles map[toolscache.ObjectName]*profile.Profile
	// set is nil from a change until it is next needed, so that a burst of
	// changes builds it once.
	set *profile.Set
}

// emptyProfile is an untyped profile: with Go types, one that does not decode
// would break the watch of all.
func emptyProfile(kind string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": v1alpha1.APIVersion, "kind": kind}}
}

func readProfile(u *unstructured.Unstructured) (*profile.Profile, error) {
	return profile.Read(manifest.New(u.Object, result.Origin{}))
}

func watchCluster(ctx context.Context, from cache.Cache) (*cachedCluster, error) {
	c := &cachedCluster{cache: from, profiles: map[toolscache.ObjectName]*profile.Profile{}}
	for _, o := range []client.Object{&corev1.Namespace{}, &corev1.LimitRange{}} {
		informer, err := from.GetInformer(ctx, o)
		if err != nil {
			return nil, err
		}
		c.synced = append(c.synced, informer.HasSynced)
	}
	for _, kind := range []string{v1alpha1.PodProfileKind, v1alpha1.ClusterPodProfileKind} {
		informer, err := from.GetInformer(ctx, emptyProfile(kind))
		if err != nil {
			return nil, err
		}
		registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc:    c.store,
			UpdateFunc: func(_, item any) { c.store(item) },
			DeleteFunc: c.forget,
		})
		if err != nil {
			return nil, err
		}
		c.synced = append(c.synced, registration.HasSynced)
	}
	return c, nil
}

func (c *cachedCluster) store(item any) {
	if u, ok := item.(*unstructured.Unstructured); ok {
		p, _ := readProfile(unpack(u)) // the profile's status reports the error
		c.mu.Lock()
		defer c.mu.Unlock()
		c.profiles[toolscache.MetaObjectToName(u)], c.set = p, nil
	}
}

func (c *cachedCluster) forget(item any) {
	if name, err := toolscache.DeletionHandlingObjectToName(item); err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.profiles, name)
		c.set = nil
	}
}

func (c *cachedCluster) valid() []*profile.Profile {
	var out []*profile.Profile
	for _, p := range c.profiles {
		if p != nil {
			out = append(out, p)
		}
	}
	return out
}

func (c *cachedCluster) count() (valid, invalid int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	valid = len(c.valid())
	return valid, len(c.profiles) - valid
}

func (c *cachedCluster) Synced() bool {
	return !slices.ContainsFunc(c.synced, func(synced func() bool) bool { return !synced() })
}

func (c *cachedCluster) Profiles() *profile.Set {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.set == nil {
		c.set = profile.NewSet(c.valid())
	}
	return c.set
}

func (c *cachedCluster) Namespace(ctx context.Context, name string) profile.Namespace {
	var ns corev1.Namespace
	err := c.cache.Get(ctx, client.ObjectKey{Name: name}, &ns, client.UnsafeDisableDeepCopy)
	return profile.Namespace{Name: name, Labels: ns.Labels, Known: err == nil}
}

func (c *cachedCluster) LimitRanges(ctx context.Context, namespace string) []*corev1.LimitRange {
	var list corev1.LimitRangeList
	_ = c.cache.List(ctx, &list, client.InNamespace(namespace), client.UnsafeDisableDeepCopy) // a synced cache cannot fail
	out := make([]*corev1.LimitRange, len(list.Items))
	for i := range list.Items {
		out[i] = &list.Items[i]
	}
	return out
}

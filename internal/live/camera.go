package live

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// camera gathers one snapshot.
type camera struct {
	*Client
	// namespaces are tried one by one for a kind that cannot be listed across all.
	namespaces []string
	// sweeping keeps that to one kind at a time, to bound the requests in flight.
	sweeping  sync.Mutex
	workloads map[schema.GroupKind][]*manifest.Object

	mu      sync.Mutex
	objects []*manifest.Object
	hidden  []rules.Hidden
}

func (cam *camera) takeNamespaces(ctx context.Context) error {
	all, err := cam.List(ctx, namespaceKind, "")
	if apierrors.IsForbidden(err) {
		r, _ := roleOf(namespaceKind)
		cam.namespaces = []string{cam.Namespace}
		own, err := cam.get(ctx, namespaceKind, cam.Namespace)
		if err != nil {
			cam.hide(namespaceKind, r, forbidden, nil)
			return nil
		}
		cam.hide(namespaceKind, r, forbidden, cam.namespaces)
		cam.keep(own)
		return nil
	}
	for _, o := range all {
		cam.namespaces = append(cam.namespaces, o.GetName())
	}
	cam.keep(all...)
	return err
}

// take keeps the objects of a kind that want accepts, or all when it is nil.
func (cam *camera) take(ctx context.Context, kind schema.GroupKind, r role, want func(*manifest.Object) bool) error {
	objects, _, err := cam.read(ctx, kind, r, want)
	cam.keep(objects...)
	return err
}

// read lists what it can of a kind, and records the rest as hidden.
func (cam *camera) read(ctx context.Context, kind schema.GroupKind, r role, want func(*manifest.Object) bool) (objects []*manifest.Object, whole bool, err error) {
	objects, err = cam.listSome(ctx, kind, "", want)
	if reason := Broken(kind, err); reason != "" && cam.served.failed[kind.Group] == nil {
		cam.hide(kind, r, reason, nil)
		return nil, false, nil
	}
	if !apierrors.IsForbidden(err) {
		return objects, true, err
	}
	var visible []string
	if cam.served.kinds[kind].namespaced {
		if objects, visible, err = cam.sweep(ctx, kind, want); err != nil {
			return nil, false, err
		}
	}
	// An exception or parameter in one namespace can bear on pods in any.
	if !r.advisory && !slices.Contains([]result.Stage{result.StageQuota, result.StageLimitRange, result.StageProfile}, r.stage) && kind.Kind != "Policy" {
		visible = nil
	}
	cam.hide(kind, r, forbidden, visible)
	return objects, false, nil
}

// sweep lists a kind in each namespace that RBAC lets through.
func (cam *camera) sweep(ctx context.Context, kind schema.GroupKind, want func(*manifest.Object) bool) (objects []*manifest.Object, visible []string, err error) {
	cam.sweeping.Lock()
	defer cam.sweeping.Unlock()
	lists, err := inEach(ctx, cam.namespaces, func(ctx context.Context, namespace string) ([]*manifest.Object, error) {
		return cam.listSome(ctx, kind, namespace, want)
	})
	for _, namespace := range cam.namespaces {
		if some, ok := lists[namespace]; ok {
			objects, visible = append(objects, some...), append(visible, namespace)
		}
	}
	return objects, visible, err
}

// inEach reads several namespaces at once, and leaves out those that RBAC forbids.
func inEach[T any](ctx context.Context, namespaces []string, read func(context.Context, string) (T, error)) (map[string]T, error) {
	var mu sync.Mutex
	all := map[string]T{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, namespace := range namespaces {
		group.Go(func() error {
			some, err := read(ctx, namespace)
			if apierrors.IsForbidden(err) {
				return nil
			}
			mu.Lock()
			defer mu.Unlock()
			all[namespace] = some
			return err
		})
	}
	return all, group.Wait()
}

func (cam *camera) keep(objects ...*manifest.Object) {
	cam.mu.Lock()
	defer cam.mu.Unlock()
	cam.objects = append(cam.objects, objects...)
}

func (cam *camera) hide(kind schema.GroupKind, r role, reason string, except []string) {
	cam.mu.Lock()
	defer cam.mu.Unlock()
	h := rules.Hidden{Resource: cam.served.kinds[kind].GroupResource().String(), Reason: reason, Stage: r.stage, Except: except, Advisory: r.advisory}
	if !slices.ContainsFunc(cam.hidden, func(old rules.Hidden) bool { return old.Resource == h.Resource && old.Advisory == h.Advisory }) {
		cam.hidden = append(cam.hidden, h)
	}
}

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

// reader gathers the objects of one snapshot.
type reader struct {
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

func (rd *reader) takeNamespaces(ctx context.Context) error {
	all, err := rd.List(ctx, namespaceKind, "")
	if apierrors.IsForbidden(err) {
		r, _ := roleOf(namespaceKind)
		rd.namespaces = []string{rd.Namespace}
		own, err := rd.get(ctx, namespaceKind, rd.Namespace)
		if err != nil {
			rd.hide(namespaceKind, r, forbidden, nil)
			return nil
		}
		rd.hide(namespaceKind, r, forbidden, rd.namespaces)
		rd.keep(own)
		return nil
	}
	for _, o := range all {
		rd.namespaces = append(rd.namespaces, o.GetName())
	}
	rd.keep(all...)
	return err
}

// take keeps the objects of a kind that want accepts, or all when it is nil.
func (rd *reader) take(ctx context.Context, kind schema.GroupKind, r role, want func(*manifest.Object) bool) error {
	objects, _, err := rd.read(ctx, kind, r, want)
	rd.keep(objects...)
	return err
}

// read lists what it can of a kind, and records the rest as hidden.
func (rd *reader) read(ctx context.Context, kind schema.GroupKind, r role, want func(*manifest.Object) bool) (objects []*manifest.Object, whole bool, err error) {
	objects, err = rd.listSome(ctx, kind, "", want)
	if reason := Broken(kind, err); reason != "" && rd.served.failed[kind.Group] == nil {
		rd.hide(kind, r, reason, nil)
		return nil, false, nil
	}
	if !apierrors.IsForbidden(err) {
		return objects, true, err
	}
	var visible []string
	if rd.served.kinds[kind].namespaced {
		if objects, visible, err = rd.sweep(ctx, kind, want); err != nil {
			return nil, false, err
		}
	}
	// An exception or parameter in one namespace can bear on pods in any.
	if !r.advisory && !slices.Contains([]result.Stage{result.StageQuota, result.StageLimitRange, result.StageProfile}, r.stage) && kind.Kind != "Policy" {
		visible = nil
	}
	rd.hide(kind, r, forbidden, visible)
	return objects, false, nil
}

// sweep lists a kind in each namespace that RBAC lets through.
func (rd *reader) sweep(ctx context.Context, kind schema.GroupKind, want func(*manifest.Object) bool) (objects []*manifest.Object, visible []string, err error) {
	rd.sweeping.Lock()
	defer rd.sweeping.Unlock()
	lists, err := inEach(ctx, rd.namespaces, func(ctx context.Context, namespace string) ([]*manifest.Object, error) {
		return rd.listSome(ctx, kind, namespace, want)
	})
	for _, namespace := range rd.namespaces {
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

func (rd *reader) keep(objects ...*manifest.Object) {
	rd.mu.Lock()
	defer rd.mu.Unlock()
	rd.objects = append(rd.objects, objects...)
}

func (rd *reader) hide(kind schema.GroupKind, r role, reason string, except []string) {
	rd.mu.Lock()
	defer rd.mu.Unlock()
	h := rules.Hidden{Resource: rd.served.kinds[kind].GroupResource().String(), Reason: reason, Stage: r.stage, Except: except, Advisory: r.advisory}
	if !slices.ContainsFunc(rd.hidden, func(old rules.Hidden) bool { return old.Resource == h.Resource && old.Advisory == h.Advisory }) {
		rd.hidden = append(rd.hidden, h)
	}
}

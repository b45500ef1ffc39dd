package live

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

const forbidden = "RBAC forbids it"

// Snapshot is a cluster's rules: a header, then objects in a stable order.
type Snapshot []*manifest.Object

// Rules returns the snapshot as if it had been written and read back.
func (s Snapshot) Rules() (*rules.Set, error) { return rules.Of(s) }

// Write writes the snapshot as YAML.
func (s Snapshot) Write(w io.Writer) error {
	for _, o := range s {
		data, err := yaml.Marshal(o.Object)
		if err == nil {
			_, err = io.WriteString(w, "---\n"+string(data))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// camera gathers one snapshot.
type camera struct {
	*Client
	// namespaces are tried one by one for a kind that cannot be listed across all.
	namespaces []string

	mu      sync.Mutex
	objects []*manifest.Object
	hidden  []rules.Hidden
}

// Use says how much a snapshot records of its quotas' use, which changes from
// one minute to the next.
type Use int

// The degrees of use.
const (
	NoUse Use = iota
	TotalUse
	UseByOwner
)

// Snapshot reads the cluster's rules.
func (c *Client) Snapshot(ctx context.Context, use Use) (Snapshot, error) {
	cam := &camera{Client: c}
	if err := cam.takeNamespaces(ctx); err != nil {
		return nil, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, kind := range c.served.matching(func(kind schema.GroupKind) bool { return kind != namespaceKind }) {
		if r, ok := roleOf(kind); ok {
			group.Go(func() error { return cam.take(groupCtx, kind, r, nil) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if len(cam.objects) == 0 {
		return nil, errors.New("read the cluster's rules: RBAC forbids all of them; the manual's page on live clusters gives a role that allows it")
	}
	if err := cam.takeRelated(ctx); err != nil {
		return nil, err
	}

	header := rules.Header{Spec: rules.Facts{KubeVersion: c.version, APIVersions: c.served.apiVersions, UsageRecorded: use != NoUse}}
	header.APIVersion, header.Kind, header.Metadata.Name = rules.HeaderAPIVersion, rules.HeaderKind, "cluster"
	if use == UseByOwner {
		var err error
		if header.Spec.Usage, err = cam.usage(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(cam.hidden, func(a, b rules.Hidden) int { return cmp.Compare(a.Resource, b.Resource) })
	header.Spec.Hidden = cam.hidden
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&header)
	if err != nil {
		return nil, err
	}

	snapshot := Snapshot{manifest.New(content, result.InCluster)}
	for _, o := range rules.New(cam.objects...).All() {
		snapshot = append(snapshot, trim(o, use != NoUse))
	}
	slices.SortFunc(snapshot[1:], func(a, b *manifest.Object) int {
		return cmp.Or(cmp.Compare(a.Group(), b.Group()), cmp.Compare(a.GetKind(), b.GetKind()),
			cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return snapshot, nil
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
	objects, err := cam.read(ctx, kind, r)
	if want != nil {
		objects = slices.DeleteFunc(objects, func(o *manifest.Object) bool { return !want(o) })
	}
	cam.keep(objects...)
	return err
}

// read lists what RBAC lets through of a kind, and records the rest as hidden.
func (cam *camera) read(ctx context.Context, kind schema.GroupKind, r role) ([]*manifest.Object, error) {
	objects, err := cam.List(ctx, kind, "")
	if !apierrors.IsForbidden(err) {
		return objects, err
	}
	var visible []string
	if cam.served.kinds[kind].namespaced {
		for _, namespace := range cam.namespaces {
			some, err := cam.List(ctx, kind, namespace)
			if err == nil {
				objects, visible = append(objects, some...), append(visible, namespace)
			} else if !apierrors.IsForbidden(err) {
				return nil, err
			}
		}
	}
	// An exception or parameter in one namespace can bear on pods in any.
	if !r.advisory && !slices.Contains([]result.Stage{result.StageQuota, result.StageLimitRange, result.StageProfile}, r.stage) && kind.Kind != "Policy" {
		visible = nil
	}
	cam.hide(kind, r, forbidden, visible)
	return objects, nil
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

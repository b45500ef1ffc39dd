package live

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Snapshot is a cluster's rules.
type Snapshot struct {
	// objects are a header, then the rules in a stable order.
	objects []*manifest.Object
	// Workloads holds the kinds that were listed whole in search of operators, for
	// whoever would list them next. They are no part of the rules.
	Workloads map[schema.GroupKind][]*manifest.Object
}

// Rules returns the snapshot as if it had been written and read back.
func (s *Snapshot) Rules() (*rules.Set, error) { return rules.Of(s.objects) }

// Write writes the snapshot as YAML.
func (s *Snapshot) Write(w io.Writer) error {
	for _, o := range s.objects {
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
func (c *Client) Snapshot(ctx context.Context, use Use) (*Snapshot, error) {
	rd := &reader{Client: c, workloads: map[schema.GroupKind][]*manifest.Object{}}
	if err := rd.takeNamespaces(ctx); err != nil {
		return nil, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, kind := range c.served.matching(func(kind schema.GroupKind) bool { return kind != namespaceKind }) {
		if r, ok := roleOf(kind); ok {
			group.Go(func() error { return rd.take(groupCtx, kind, r, nil) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if len(rd.objects) == 0 {
		return nil, errors.New("read the cluster's rules: RBAC forbids all of them; the manual's page on live clusters gives a role that allows it")
	}
	if err := rd.takeRelated(ctx); err != nil {
		return nil, err
	}

	header := rules.Header{Spec: rules.Facts{KubeVersion: c.version, APIVersions: c.served.apiVersions, UsageRecorded: use != NoUse}}
	header.APIVersion, header.Kind, header.Metadata.Name = rules.HeaderAPIVersion, rules.HeaderKind, "cluster"
	if use == UseByOwner {
		var err error
		if header.Spec.Usage, err = rd.usage(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(rd.hidden, func(a, b rules.Hidden) int { return cmp.Compare(a.Resource, b.Resource) })
	header.Spec.Hidden = rd.hidden
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&header)
	if err != nil {
		return nil, err
	}

	objects := []*manifest.Object{manifest.New(content, result.InCluster)}
	for _, o := range rules.New(rd.objects...).All() {
		objects = append(objects, trim(o, use != NoUse))
	}
	slices.SortFunc(objects[1:], func(a, b *manifest.Object) int {
		return cmp.Or(cmp.Compare(a.Group(), b.Group()), cmp.Compare(a.GetKind(), b.GetKind()),
			cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return &Snapshot{objects: objects, Workloads: rd.workloads}, nil
}

// Package doctor finds what is stuck in a running cluster, and what would be
// refused at its next restart. It checks the cluster's own workloads against the
// cluster's own rules, and sets the verdicts beside what it observes.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
)

// batchSize is how many workloads are checked at once. It bounds memory, since
// only those with a finding are kept. Each batch loads the rules again, so it
// grows with them.
func batchSize(set *rules.Set) int { return max(500, len(set.All())/8) }

// Options say where to look.
type Options struct {
	// Namespace is empty for all.
	Namespace string
	// Check gives further rules, producer versions and assumptions.
	Check check.Options
}

// Examine returns the pods that are stuck or would be refused, and the quotas'
// present use.
func Examine(ctx context.Context, client *live.Client, files *workspace.Files, o Options) (*result.Result, error) {
	visit := &result.Visit{Cluster: client.Name, Time: time.Now().UTC().Truncate(time.Second)}
	snapshot, err := client.Snapshot(ctx, live.TotalUse)
	if err != nil {
		return nil, err
	}
	inUse, err := snapshot.Rules()
	if err != nil {
		return nil, err
	}
	// RBAC may hide a namespace from the list, and the server's own answer settles it.
	if o.Namespace != "" && inUse.Get("", "Namespace", "", o.Namespace) == nil {
		_, err := client.Typed.CoreV1().Namespaces().Get(ctx, o.Namespace, metav1.GetOptions{})
		if apierrors.IsNotFound(err) || !slices.ContainsFunc(inUse.Hidden, func(h rules.Hidden) bool { return h.Resource == "namespaces" }) {
			return nil, fmt.Errorf("the cluster has no namespace %q", o.Namespace)
		}
	}
	o.Check.Live = withoutUse(inUse)
	checker, err := check.New(files, o.Check)
	if err != nil {
		return nil, err
	}
	defer checker.Close()

	// A check of nothing has only the findings on the rules themselves.
	empty, err := checker.RunApps(ctx, []*source.App{{Route: source.Manifests}})
	if err != nil {
		return nil, err
	}
	d := &diagnosis{client: client, checker: checker, inUse: inUse, findings: empty.Result.Findings}
	if d.used, err = readQuotas(checker.Rules(), inUse); err != nil {
		return nil, err
	}
	if d.seen, err = observe(ctx, client, o.Namespace, inUse, snapshot.Workloads, d.used); err != nil {
		return nil, err
	}
	if d.quotas, err = d.used.engine(); err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(d.seen.workloads, batchSize(inUse)) {
		if err := d.add(ctx, batch); err != nil {
			return nil, err
		}
	}
	r, err := d.finish(ctx, o.Namespace)
	if err == nil {
		r.Visit = visit
	}
	return r, err
}

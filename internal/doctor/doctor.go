// Package doctor finds what is stuck in a running cluster, and what would be
// refused at its next restart. It checks the cluster's own workloads against the
// cluster's own rules, and sets the verdicts beside what it observes.
package doctor

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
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
	snapshot, err := client.Snapshot(ctx, live.TotalUse)
	if err != nil {
		return nil, err
	}
	inUse, err := snapshot.Rules()
	if err != nil {
		return nil, err
	}
	// A running pod is part of what its quota has used, and must not be set against it.
	o.Check.Live = withoutUse(inUse)
	checker, err := check.New(files, o.Check)
	if err != nil {
		return nil, err
	}
	defer checker.Close()

	inventory, err := observe(ctx, client, o.Namespace, inUse, snapshot.Workloads)
	if err != nil {
		return nil, err
	}
	d, err := newDiagnosis(client, inventory, inUse)
	if err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(inventory.workloads, batchSize(inUse)) {
		if err := d.add(ctx, checker, batch); err != nil {
			return nil, err
		}
	}
	return d.finish(ctx, checker, o.Namespace)
}

func withoutUse(set *rules.Set) *rules.Set {
	quotas := slices.Clone(set.OfKind("", "ResourceQuota"))
	for i, q := range quotas {
		quotas[i] = q.With(statusPath, nil)
	}
	return set.With(quotas...)
}

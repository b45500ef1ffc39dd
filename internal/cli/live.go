package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/chart"
	"podtailor.dev/podtailor/internal/source/discover"
)

// goLive takes the rules from the cluster, once, and the default namespace from
// its context.
func (f *checkFlags) goLive(ctx context.Context, o *check.Options) (err error) {
	if f.client == nil {
		// --cluster is one of kubectl's flags too.
		if names := o.Only.Clusters; len(names) == 1 && f.cluster.knows(names[0]) {
			*f.cluster.kubectl.ClusterName, f.options.Only.OrAnyCluster = names[0], true
		}
		*f.cluster.kubectl.Namespace = o.Inputs.Namespace
		if f.client, err = f.cluster.connect(ctx); err != nil {
			return err
		}
		snapshot, err := f.client.Snapshot(ctx, live.UseByOwner)
		if err != nil {
			return err
		}
		if f.options.Live, err = snapshot.Rules(); err != nil {
			return err
		}
	}
	o.Inputs.Namespace, o.Live, o.Only = f.client.Namespace, f.options.Live, f.options.Only
	if f.allowLookup {
		o.Inputs.Lookup = f.client.Lookup
	}
	if f.release != "" {
		return f.takeRelease(&o.Inputs)
	}
	return nil
}

// takeRelease makes the inputs an upgrade of an installed release.
func (f *checkFlags) takeRelease(in *discover.Options) error {
	if len(in.Inputs) != 1 {
		return errors.New("--from-release needs one input, the release's chart")
	}
	release, err := f.client.Release(in.Namespace, f.release)
	if err != nil {
		return err
	}
	in.ReleaseName, in.IsUpgrade = release.Name, true
	in.Release = &chart.Release{Chart: release.Chart.Name(), Version: release.Chart.Metadata.Version, Values: release.Config}
	if _, err := os.Stat(in.Inputs[0]); err != nil && in.Version == "" {
		in.Version = in.Release.Version // a chart from a repository stays at the installed version
	}
	return nil
}

// askCluster adds to a run what only a live cluster can tell. deleted are the
// objects that the user is told to delete first.
func (s *session) askCluster(ctx context.Context, run *check.Run, deleted ...result.Ref) error {
	if s.client == nil {
		return nil
	}
	if s.dryRun {
		if err := s.client.DryRun(ctx, run, deleted...); err != nil {
			return err
		}
	}
	return s.client.Obstacles(ctx, run, s.Rules())
}

// maxInjectorRounds bounds how often a cure may bring another unknown container to light.
const maxInjectorRounds = 3

// fix finds the fixes, and with a cluster at hand asks it about the result.
func (s *session) fix(ctx context.Context, o fix.Options) (*fix.Outcome, error) {
	var injectors []*manifest.Object
	for round := 0; ; round++ {
		outcome, err := fix.Run(ctx, s.Checker, s.files, o)
		if err != nil || s.client == nil {
			return outcome, err
		}
		var more []*manifest.Object
		if s.dryRun && round < maxInjectorRounds {
			if more, err = s.client.Injectors(ctx, outcome.Run, len(injectors)); err != nil {
				return nil, err
			}
		}
		if len(more) == 0 {
			return outcome, s.confirm(ctx, outcome.Run)
		}
		injectors = append(injectors, more...)
		options := s.Options()
		options.Live = options.Live.With(more...)
		checker, err := check.New(s.files, options)
		if err != nil {
			return nil, err
		}
		s.Close()
		s.Checker = checker
	}
}

// confirm has the cluster judge the state after the fixes, and completes their steps.
func (s *session) confirm(ctx context.Context, run *check.Run) error {
	r := &run.Result
	deletions, err := s.client.Deletions(ctx, run, r.Fixes)
	if err != nil {
		return err
	}
	for i, step := range r.Steps {
		if tool, _, _ := strings.Cut(step.Command, " "); tool == "helm" || tool == "kubectl" {
			r.Steps[i].Command += strings.TrimPrefix(s.client.Command(tool), tool)
		}
	}
	r.Steps = slices.Concat(deletions.Before, r.Steps, deletions.After)
	err = s.askCluster(ctx, run, deletions.Objects...)
	s.Conceal(run)
	return err
}

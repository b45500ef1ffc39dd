package cli

import (
	"context"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/result"
)

// askCluster adds to a run what only a live cluster can tell. deleted are the
// objects that the user is told to delete first.
func (s *session) askCluster(ctx context.Context, run *check.Run, dryRun bool, deleted ...result.Ref) error {
	if s.client == nil {
		return nil
	}
	if dryRun {
		if err := s.client.DryRun(ctx, run, deleted...); err != nil {
			return err
		}
	}
	return s.client.Obstacles(ctx, run, s.Rules())
}

package cli

import (
	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/live"
)

func newSnapshotCommand() *cobra.Command {
	var cluster clusterFlags
	var byOwner bool
	cmd := &cobra.Command{
		Use:   "snapshot",
		Short: "Write the current cluster's rules to standard output",
		Long: `Write the cluster's rules as one stable file for --rules: namespaces, quotas,
LimitRanges, policies and their parameters, classes, nodes, node pools, profiles,
webhook configurations, and operators' versions and CRDs.

It changes nothing in the cluster, and the file holds no Secret.`,
		Example: `  # Keep the rules in Git, and check against them offline
  podtailor snapshot --context prod > rules/prod.yaml
  podtailor check . --rules rules/prod.yaml

  # With quota use, so that an upgrade is not counted on top of itself
  podtailor snapshot --usage > now.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			progress := startProgress(cmd.ErrOrStderr(), "reading the cluster")
			defer progress.stop()
			client, err := cluster.connect(cmd.Context())
			if err != nil {
				return err
			}
			use := live.NoUse
			if byOwner {
				use = live.UseByOwner
			}
			snapshot, err := client.Snapshot(cmd.Context(), use)
			if progress.stop(); err != nil {
				return err
			}
			set, err := snapshot.Rules()
			if err != nil {
				return err
			}
			for _, hidden := range set.Hidden {
				printError(cmd.ErrOrStderr(), "warning: "+hidden.String())
			}
			return snapshot.Write(cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&byOwner, "usage", false, "record quota use by owner; it changes as pods come and go")
	cluster.add(cmd)
	return cmd
}

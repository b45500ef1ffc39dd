package cli

import (
	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/doctor"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/workspace"
)

func newDoctorCommand() *cobra.Command {
	var cluster clusterFlags
	var output outputFlags
	var options doctor.Options
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find what is stuck in the current cluster, and why",
		Long: `Find the workloads and custom resources whose pods are missing or pending, and the
running pods that would be refused at their next restart. For each, give the
cause, who adds the container, and the setting that fixes it.

It changes nothing, and looks at every namespace unless -n names one.`,
		Example: `  # The whole cluster
  podtailor doctor

  # One namespace, as a page to pass around
  podtailor doctor -n shop -o html > doctor.html

  # What a policy would break, before it is applied
  podtailor doctor --rules new-policy.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			progress := startProgress(cmd.ErrOrStderr(), "examining the cluster")
			defer progress.stop()
			client, err := cluster.connect(cmd.Context())
			if err != nil {
				return err
			}
			options.Namespace = *cluster.kubectl.Namespace
			found, err := doctor.Examine(cmd.Context(), client, workspace.New(cmd.InOrStdin()), options)
			if progress.stop(); err != nil {
				return err
			}
			return output.write(cmd, found, func(o report.TextOptions) error { return report.Text(cmd.OutOrStdout(), found, o) })
		},
	}
	addRuleFlags(cmd.Flags(), &options.Check)
	cmd.Flags().BoolP("all-namespaces", "A", true, "look at all namespaces")
	output.addFormats(cmd)
	cluster.add(cmd)
	return cmd
}

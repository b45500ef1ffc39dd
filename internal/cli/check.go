package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/explain"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/waiver"
)

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	var output outputFlags
	var updateBaseline, dryRun bool
	cmd := &cobra.Command{
		Use:   "check INPUT...",
		Short: "Predict every pod and give the cluster's verdict on each",
		Long: `Predict every pod that the inputs cause, those that operators spawn and the
containers that webhooks inject included, and say whether the cluster will admit
and schedule each.

An INPUT is a file, a directory, a chart (directory, archive, oci:// or a name in
a repository), or - for standard input. Rules are ordinary Kubernetes objects.`,
		Example: `  # A chart with your values, against your cluster's rules
  podtailor check ./chart -n ci -f values.yaml --rules rules/

  # A chart from a repository
  podtailor check web --repo https://charts.example.com --version 2.1.0 --rules rules/

  # Against the cluster that kubectl points at
  podtailor check ./chart -n ci --live

  # Whatever another tool renders, as JSON
  kustomize build overlays/prod | podtailor check - --rules rules/ -o json

  # A custom resource, for the operator version that you run
  podtailor check keeper.yaml --producer clickhouse=0.25.3`,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.live = flags.live || dryRun
			s, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			defer s.close()
			run, err := s.Run(cmd.Context(), s.files)
			if err == nil && dryRun {
				err = s.client.DryRun(cmd.Context(), run)
			}
			if err == nil {
				s.Conceal(run)
			}
			if err == nil && updateBaseline {
				output.baseline = cmp.Or(output.baseline, s.config.Baseline)
				s.files, err = waiver.WriteBaseline(s.files, output.baseline, &run.Result, s.config.Ignore)
			}
			if err == nil {
				err = output.waive(s, &run.Result)
			}
			// Finding a chart's value takes further renders; a program asks explain for it.
			if err == nil && output.format.name != "json" {
				err = explain.Settings(cmd.Context(), run, func(pod *check.Pod) bool { return pod.Result.Blames() })
			}
			if s.progress.stop(); err != nil {
				return err
			}
			return output.write(cmd, &run.Result, func(o report.TextOptions) error {
				o.Advice = "Run `podtailor fix` with the same arguments for a verified change."
				return report.Text(cmd.OutOrStdout(), &run.Result, o)
			})
		},
	}
	flags.add(cmd)
	output.add(cmd)
	cmd.Flags().BoolVar(&updateBaseline, "update-baseline", false, "write the findings that stand now into the baseline")
	cmd.Flags().BoolVar(&dryRun, "server-dry-run", false, "also send each predicted pod to the cluster as a dry run; implies --live")
	flags.addLive(cmd)
	return cmd
}

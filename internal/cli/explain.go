package cli

import (
	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/explain"
	"podtailor.dev/podtailor/internal/measure"
	"podtailor.dev/podtailor/internal/report"
)

func newExplainCommand() *cobra.Command {
	var flags checkFlags
	var output outputFlags
	var prometheus measure.Prometheus
	cmd := &cobra.Command{
		Use:   "explain INPUT...",
		Short: "List every container's final resources and the setting that controls them",
		Long: `List every pod and container that the inputs cause, with its resources and
placement after admission, where each value comes from, and the setting that
controls it. A chart's settings are found by rendering it with trial values.

Inputs, rules and exit codes are those of check.`,
		Example: `  # Which value sizes each container of a chart?
  podtailor explain ./chart -f values.yaml

  # With what the cluster adds: LimitRange defaults, sidecars, profiles
  podtailor explain ./chart -n ci -f values.yaml --rules rules/

  # The containers that have no setting
  podtailor explain ./chart -o json | jq '.pods[].containers[] | select(.setting.route == "none") | .name'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			defer s.close()
			run, err := s.Run(cmd.Context(), s.files)
			if err == nil {
				err = explain.All(cmd.Context(), run)
			}
			var measured *measure.Measurements
			if err == nil {
				measured, err = measure.Take(cmd.Context(), run.Pods, prometheus)
			}
			if s.progress.stop(); err != nil {
				return err
			}
			measured.Show(&run.Result)
			s.Conceal(run)
			if err := output.waive(s, &run.Result); err != nil {
				return err
			}
			return output.write(cmd, &run.Result, func(o report.TextOptions) error {
				o.Advice = "Run `podtailor check` with the same arguments for the reasons."
				return report.Explain(cmd.OutOrStdout(), &run.Result, o)
			})
		},
	}
	flags.add(cmd)
	output.add(cmd)
	addMeasureFlags(cmd.Flags(), &prometheus)
	flags.addLive(cmd)
	return cmd
}

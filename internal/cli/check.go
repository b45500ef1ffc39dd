package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/advice"
	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/explain"
	"podtailor.dev/podtailor/internal/fix"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/since"
	"podtailor.dev/podtailor/internal/waiver"
)

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	var output outputFlags
	var updateBaseline bool
	var ref string
	cmd := &cobra.Command{
		Use:   "check INPUT...",
		Short: "Predict every pod and give the cluster's verdict on each",
		Long: `Predict every pod that the inputs will create, including the pods of operators and
the containers that webhooks inject, and say whether the cluster will admit and
schedule each one.

An INPUT is a file, a directory, a chart (directory, archive, oci:// or a name in
a repository), or - for standard input. Rules are ordinary Kubernetes objects.`,
		Example: `  # A chart with your values, against your cluster's rules
  podtailor check ./chart -n ci -f values.yaml --rules rules/

  # A chart from a repository
  podtailor check web --repo https://charts.example.com --version 2.1.0 --rules rules/

  # A pull request: fail only on new findings
  podtailor check . --since origin/main -o markdown

  # Against the cluster that kubectl points at
  podtailor check ./chart -n ci --live

  # The output of another tool
  kustomize build overlays/prod | podtailor check - --rules rules/`,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.keep = true
			s, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			defer s.close()
			var slot *cache.Slot
			if !updateBaseline && !cmd.Flags().Changed("since") {
				slot = s.reportSlot(cmd, output.baseline)
			}
			if kept, ok := slot.Get(s.files); ok {
				s.progress.stop()
				return replay(cmd, kept)
			}
			var base *since.Base
			if cmd.Flags().Changed("since") {
				if base, err = since.Open(cmd.Context(), ref, s.Options()); err != nil {
					return err
				}
				defer base.Close()
			}
			judge := func(s *session) (*check.Run, error) {
				run, err := s.Run(cmd.Context(), s.files)
				if err == nil {
					err = s.askCluster(cmd.Context(), run)
				}
				if err == nil {
					advice.Add(cmd.Context(), run)
					if cmd.Context().Err() == nil {
						run.Keep()
					}
					s.Conceal(run)
				}
				return run, err
			}
			run, err := judge(s)
			if err == nil && updateBaseline {
				output.baseline = cmp.Or(output.baseline, s.config.Baseline)
				s.files, err = waiver.WriteBaseline(s.files, output.baseline, &run.Result, s.config.Ignore)
			}
			if err == nil {
				err = output.waive(s, &run.Result)
			}
			if err == nil && base != nil {
				s.progress.stop()
				flags.options.Inputs.Fetch.Results = s.Options().Inputs.Fetch.Results
				err = flags.judgeSince(cmd, args, base, run, judge)
			}
			// Finding a chart's value takes further renders; a program asks explain for it.
			if err == nil && output.format.name != "json" {
				err = explain.Refusals(cmd.Context(), run)
			}
			if s.progress.stop(); err != nil {
				return err
			}
			if slot != nil && !run.Repeatable() {
				slot = nil
			}
			return s.record(cmd, slot, func() error {
				return output.write(cmd, &run.Result, func(o report.TextOptions) error {
					if fix.Helps(&run.Result) {
						o.Advice = fixAdvice(cmd)
					}
					return report.Text(cmd.OutOrStdout(), &run.Result, o)
				})
			})
		},
	}
	flags.add(cmd)
	output.add(cmd)
	cmd.Flags().BoolVar(&updateBaseline, "update-baseline", false, "write the current findings to the baseline")
	cmd.Flags().StringVar(&ref, "since", "", "fail only on what is new since the merge base with this Git `ref`")
	cmd.Flags().BoolVar(&flags.dryRun, "server-dry-run", false, "also send each predicted pod and each object to the cluster as a dry run; implies --live")
	flags.addLive(cmd)
	return cmd
}

// fixAdvice names the next command, without the flags that only check has.
func fixAdvice(cmd *cobra.Command) string {
	arguments := "the same arguments"
	own := slices.DeleteFunc([]string{"since", "update-baseline"}, func(name string) bool { return !cmd.Flags().Changed(name) })
	if len(own) > 0 {
		arguments += ", but without --" + strings.Join(own, " and --") + ","
	}
	return "Run `podtailor fix` with " + arguments + " for a verified change."
}

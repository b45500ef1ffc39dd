package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/diff"
	"podtailor.dev/podtailor/internal/diff/inputs"
	"podtailor.dev/podtailor/internal/workspace"
)

func newDiffCommand() *cobra.Command {
	var flags checkFlags
	var options inputs.Options
	var output format
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare manifests by meaning",
		Long: `Compare two sets of manifests as Kubernetes would: objects by identity, lists by
their merge keys, quantities by value. What only a server sets is ignored, and
the values of Secrets are never shown.

A and B are files, directories, charts, Kustomize overlays, or - for standard
input. Chart flags apply to both. The exit code is 0 if nothing differs, 1 if
something does, and 2 for bad input.`,
		Example: `  # Two renderings
  podtailor diff old.yaml new.yaml

  # What is running against what you wrote, ignoring the server's defaults
  kubectl get deploy web -o yaml | podtailor diff --defaults - web.yaml

  # What an upgrade does to pods and quota use
  podtailor diff --pods web-1.0.0.tgz web-2.0.0.tgz -f values.yaml --rules rules/

  # As kubectl's differ
  KUBECTL_EXTERNAL_DIFF="podtailor diff" kubectl diff -f manifests/`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("give two inputs to compare, not %d (see '%s --help')", len(args), cmd.CommandPath())
			}
			options.Check, options.ConfigFile = flags.given(cmd), flags.configFile
			report, err := inputs.Compare(cmd.Context(), workspace.New(cmd.InOrStdin()), args[0], args[1], options)
			if err != nil {
				return err
			}
			if out := cmd.OutOrStdout(); output.name == "json" {
				err = report.JSON(out)
			} else {
				err = report.Text(out, wantsColour(out))
			}
			if err != nil {
				return fmt.Errorf("write the report: %w", err)
			}
			for _, message := range report.Errors {
				printError(cmd.ErrOrStderr(), message)
			}
			if len(report.Errors) > 0 {
				return exitBadInput
			}
			if report.Differs() {
				return exitFindings
			}
			return nil
		},
	}
	flags.add(cmd)
	addFormat(cmd, &output, "text", "json")
	cmd.Flags().BoolVar(&options.Defaults, "defaults", false, "fill in the server's defaults on both sides first")
	cmd.Flags().BoolVar(&options.Pods, "pods", false, "also show how predicted pods and quota use change")
	return cmd
}

// kubectlDiffArgs turns the command line that kubectl diff runs into one of
// ours. It puts its two directories first, and the words of
// $KUBECTL_EXTERNAL_DIFF after them.
func kubectlDiffArgs(args []string) []string {
	if len(args) < 2 || !diff.FromKubectl(args[0]) || !diff.FromKubectl(args[1]) {
		return args
	}
	flags := args[2:]
	if len(flags) > 0 && flags[0] == "diff" {
		flags = flags[1:]
	}
	return slices.Concat([]string{"diff"}, args[:2], flags)
}

package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/workspace"
)

func newProducersCommand() *cobra.Command {
	var paths []string
	var output format
	cmd := &cobra.Command{
		Use:   "producers [NAME...]",
		Short: "List the operators and injectors that podtailor knows",
		Long: `List the producers: the operators whose pods, and the injectors whose containers,
podtailor predicts. With names, show what each was checked against and what it
cannot know.`,
		Example: `  podtailor producers
  podtailor producers istio

  # With your own, which are checked for faults
  podtailor producers --rules my-producer.yaml`,
		RunE: func(cmd *cobra.Command, names []string) error {
			set, err := rules.Load(workspace.New(cmd.InOrStdin()), paths, "default")
			if err != nil {
				return err
			}
			catalogue, err := producer.Load(set, nil, kube.EmbeddedVersion)
			if err != nil {
				return err
			}
			list, err := catalogue.List(names...)
			if err != nil {
				return err
			}
			switch out := cmd.OutOrStdout(); {
			case output.name == "json":
				err = report.ProducersJSON(out, list)
			case len(names) > 0:
				err = report.ProducerDetails(out, list, report.TextOptions{Colour: wantsColour(out)})
			default:
				err = report.Producers(out, list, report.TextOptions{Colour: wantsColour(out)})
			}
			if err != nil {
				return fmt.Errorf("write the list: %w", err)
			}
			return nil
		},
	}
	cmd.Flags().StringArrayVar(&paths, "rules", nil, "file or directory that holds your own PodProducers; repeats")
	cmd.Args = cobra.ArbitraryArgs
	cmd.AddCommand(newProducersTestCommand())
	addFormat(cmd, &output, "text", "json")
	return cmd
}

package cli

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/recording"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/workspace"
)

func newProducersTestCommand() *cobra.Command {
	var paths []string
	var versions map[string]string
	var cut bool
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Compare producers with recorded pods",
		Long: `Compare what producers predict with what the real programs made.

Each file is a recording: a dump of custom resources with the workloads and pods that
they own, or of workloads with their injected pods. It may hold PodProducers too. A
directory means all the files in it. Containers, resources, images, security contexts,
placement, counts and the names of labels are compared. Any difference exits 1.`,
		Example: `  kubectl get -o yaml caches,deploy,sts,pods > dump.yaml
  podtailor producers test dump.yaml --rules cache-producer.yaml

  # To keep it as a test, with only the fields that are compared
  podtailor producers test --cut dump.yaml > recordings/cache.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files := workspace.New(cmd.InOrStdin())
			own, err := rules.Load(files, paths, "default")
			if err != nil {
				return err
			}
			var recordings []string
			for _, file := range filesIn(args) {
				objects, err := readObjects(files, file)
				if err != nil {
					return err
				}
				// A file of producers serves the recordings beside it.
				if set := rules.New(objects...); len(set.InGroup("podtailor.dev")) == len(objects) {
					own = own.With(objects...)
				} else {
					recordings = append(recordings, file)
				}
			}
			var out bytes.Buffer
			tested, wrong := 0, 0
			for _, file := range recordings {
				objects, err := readObjects(files, file)
				if err != nil {
					return err
				}
				objects = rules.New(objects...).Place(objects, "default")
				catalogue, err := producer.Load(own.With(objects...), versions, kube.EmbeddedVersion)
				if err != nil {
					return err
				}
				if cut {
					for _, content := range recording.Cut(objects, catalogue) {
						text, _ := yaml.Marshal(content) // decoded JSON always encodes
						out.WriteString("---\n" + string(text))
					}
					continue
				}
				for _, o := range recording.Orphans(objects) {
					printError(cmd.ErrOrStderr(), fmt.Sprintf("warning: %s is not tested, because its owner is not in %s", o.Ref(), file))
				}
				for _, o := range recording.Test(objects, catalogue) {
					mark := "✓"
					if tested++; len(o.Differences) > 0 {
						mark, wrong = "✗", wrong+1
					}
					for _, line := range append([]string{fmt.Sprintf("%s %s   %s", mark, o.Object, file)}, o.Differences...) {
						out.WriteString(report.Printable(line) + "\n  ")
					}
					out.Truncate(out.Len() - len("  "))
				}
			}
			if !cut && tested == 0 {
				return errors.New("nothing is recorded: no custom resource owns a workload or pod, and no pod has an injected container; " + exportAdvice)
			} else if !cut {
				fmt.Fprintf(&out, "\n%d of %d are as predicted.\n", tested-wrong, tested)
			}
			if _, err := out.WriteTo(cmd.OutOrStdout()); err != nil || wrong == 0 {
				return err
			}
			return exitFindings
		},
	}
	cmd.Flags().StringArrayVar(&paths, "rules", nil, "file or directory that holds your own PodProducers; repeats")
	cmd.Flags().StringToStringVar(&versions, "producer", nil, "state the recorded version, as in `NAME=VERSION`; repeats")
	cmd.Flags().BoolVar(&cut, "cut", false, "write the recording with only the fields that are compared, and test nothing")
	return cmd
}

package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/version"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the versions of podtailor and of the code it embeds",
		Example: "  podtailor version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "podtailor %s\nKubernetes %s\nHelm %s and %s\n", version.String(), kube.EmbeddedVersion, helm.Helm4.Version(), helm.Helm3.Version())
			return err
		},
	}
}

package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/postrender"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/workspace"
)

func newPostRenderCommand() *cobra.Command {
	var paths []string
	var opts postrender.Options
	cmd := &cobra.Command{
		Use:   "post-render --profiles PATH",
		Short: "Apply profiles to manifests, from standard input to standard output",
		Long: `Apply PodProfiles to the pod templates in a stream of manifests, hooks included.
Everything else is left exactly as it is.`,
		Example: `  # As a filter
  helm template web ./chart -n shop | podtailor post-render --profiles profiles.yaml -n shop

  # With Helm 4, once the plugin is installed. Helm does not pass on its -n.
  helm upgrade --install web ./chart -n shop --post-renderer podtailor \
    --post-renderer-args=--profiles=profiles.yaml --post-renderer-args=--namespace=shop

  # With Helm 3, which runs the executable
  helm upgrade --install web ./chart -n shop --post-renderer podtailor --post-renderer-args=post-render \
    --post-renderer-args=--profiles=profiles.yaml --post-renderer-args=--namespace=shop

  # Write the quantities in custom resources in canonical form
  kustomize build . | podtailor post-render --respell`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if len(paths) == 0 && !opts.Respell {
				return errors.New("give --profiles PATH, --respell or both")
			}
			if slices.Contains(paths, workspace.Stdin) {
				return errors.New("--profiles cannot be standard input, which holds the manifests")
			}
			files := workspace.New(cmd.InOrStdin())
			renderer, err := postrender.Load(files, paths)
			if err != nil {
				return err
			}
			data, err := files.Read(workspace.Stdin)
			var warnings []string
			if err == nil {
				data, warnings, err = renderer.Stream(data, opts)
			}
			if err != nil {
				return fmt.Errorf("post-render standard input: %w", err)
			}
			for _, warning := range warnings {
				cmd.PrintErrln("warning:", report.Printable(warning))
			}
			_, err = cmd.OutOrStdout().Write(data)
			return err
		},
	}
	cmd.Flags().StringArrayVar(&paths, "profiles", nil, "file or directory of PodProfiles and ClusterPodProfiles; repeats")
	cmd.Flags().StringVarP(&opts.Namespace, "namespace", "n", "default", "namespace of objects and PodProfiles that name none")
	cmd.Flags().BoolVar(&opts.Respell, "respell", false, "write the quantities in custom resources in canonical form, such as 100m for 0.1")
	return cmd
}

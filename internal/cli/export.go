package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/export"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/workspace"
)

func newExportCommand() *cobra.Command {
	var paths, rulePaths []string
	var namespace, kubeVersion string
	options := export.Options{Annotations: true}
	cmd := &cobra.Command{
		Use:   "export --profiles PATH",
		Short: "Write profiles as a MutatingAdmissionPolicy, which needs no webhook",
		Long: `Write a set of profiles as one MutatingAdmissionPolicy with its binding. The API
server then changes new pods as podtailor's webhook would, with nothing installed.
The feature is beta in Kubernetes 1.34, where it must be turned on, and stable in 1.36.

A policy cannot look up LimitRanges. Give them with --rules, so that no change
crosses their bounds, and export again when they change.`,
		Example: `  # For the cluster that kubectl points at
  podtailor snapshot > cluster.yaml
  podtailor export --profiles profiles/ --rules cluster.yaml | kubectl apply -f -

  # Into Git, for Kubernetes 1.36
  podtailor export --profiles profiles/ --kube-version 1.36 > policy.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if len(paths) == 0 {
				return errors.New("give --profiles PATH")
			}
			files := workspace.New(cmd.InOrStdin())
			given, err := rules.LoadAs("profiles", files, paths, namespace)
			if err != nil {
				return err
			}
			profiles := slices.DeleteFunc(slices.Clone(given.All()), func(o *manifest.Object) bool { return !profile.Is(o) })
			if len(profiles) == 0 {
				return fmt.Errorf("read profiles %q: it holds no PodProfile or ClusterPodProfile", paths[0])
			}
			cluster, err := rules.Load(files, rulePaths, namespace)
			if err != nil {
				return err
			}
			cluster = given.Join(cluster)
			options.LimitRanges = cluster.OfKind("", "LimitRange")
			if options.APIVersion, err = export.APIVersionFor(cluster, cmp.Or(kubeVersion, cluster.KubeVersion)); err != nil {
				return err
			}
			policy, err := export.Policy(profiles, options)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(policy)
			}
			return err
		},
	}
	f := cmd.Flags()
	f.StringArrayVar(&paths, "profiles", nil, "file or directory of PodProfiles and ClusterPodProfiles; repeats")
	f.StringArrayVar(&rulePaths, "rules", nil, "file or directory with the cluster's LimitRanges, such as a snapshot; repeats")
	f.StringVarP(&namespace, "namespace", "n", "default", "namespace of PodProfiles that name none")
	f.StringVar(&options.Name, "name", "podtailor-profiles", "name of the policy and of its binding")
	f.StringVar(&kubeVersion, "kube-version", "", "Kubernetes `version`, which decides the API version (default: the snapshot's, else 1.34)")
	return cmd
}

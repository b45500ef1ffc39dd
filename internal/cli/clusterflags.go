package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"podtailor.dev/podtailor/internal/live"
)

// clusterFlags are kubectl's flags for reaching a cluster.
type clusterFlags struct {
	kubectl *genericclioptions.ConfigFlags
}

// add leaves out those whose names the command has already given to Helm's.
func (f *clusterFlags) add(cmd *cobra.Command) {
	f.kubectl = genericclioptions.NewConfigFlags(true)
	f.kubectl.CacheDir = nil
	all := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	f.kubectl.AddFlags(all)
	cmd.Flags().AddFlagSet(all)
}

func (f *clusterFlags) connect(ctx context.Context) (*live.Client, error) {
	return live.Connect(ctx, f.kubectl.ToRawKubeConfigLoader(), live.Flags{Kubeconfig: *f.kubectl.KubeConfig, Context: *f.kubectl.Context})
}

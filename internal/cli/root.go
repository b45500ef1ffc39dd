// Package cli is the podtailor command: flags in, report out, one file a command. It
// holds no logic of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"

	"podtailor.dev/podtailor/internal/source/argocd"
	"podtailor.dev/podtailor/internal/version"
)

// Main runs the command line of this process and returns its exit code.
func Main() int {
	if argocd.ServeJsonnet() {
		return 0
	}
	// Upstream libraries log as if they ran in a server.
	klog.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// Neither a read of standard input nor one of Helm's downloads can be cancelled.
	// The wait lets the rest stop its children and finish writing.
	defer context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(time.Second / 2)
		os.Exit(int(exitInterrupted))
	})()

	root := NewRoot()
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl podtailor"}
	}
	root.SetArgs(kubectlDiffArgs(os.Args[1:]))
	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return int(exitInterrupted)
	}
	printError(os.Stderr, err.Error())
	return int(exitBadInput)
}

// NewRoot returns the podtailor command.
func NewRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "podtailor",
		Short: "Predict the pods you never wrote, and make them fit your cluster",
		Long: `podtailor predicts every pod that charts, operators and injectors will cause,
says whether your cluster will accept each one, and writes the smallest fix.

The exit code is 0 if everything fits, 1 if an error was found, 2 for wrong usage or
input that cannot be read or rendered, and 3 if something could not be decided.`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
	})
	root.AddCommand(
		newInitCommand(),
		newCheckCommand(),
		newExplainCommand(),
		newFixCommand(),
		newPostRenderCommand(),
		newExportCommand(),
		newDiffCommand(),
		newSnapshotCommand(),
		newDoctorCommand(),
		newProducersCommand(),
		newLearnCommand(),
		newVersionCommand(),
	)
	hideEmptyDefaults(root)
	return root
}

// hideEmptyDefaults keeps "(default [])" out of the help of the flags that take a map.
func hideEmptyDefaults(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "stringToString" {
			flag.DefValue = ""
		}
	})
	for _, sub := range cmd.Commands() {
		hideEmptyDefaults(sub)
	}
}

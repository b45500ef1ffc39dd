package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/config"
	"podtailor.dev/podtailor/internal/config/propose"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

func newInitCommand() *cobra.Command {
	var options discover.Options
	var force bool
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a " + config.FileName + " from what a repository holds",
		Long: `Write a config so that podtailor check needs no arguments in this repository. It
lists the environments of each chart that holds Argo CD Applications, and excludes
test data and scaffolds that do not render. Review it, add your clusters' rules,
and commit it.`,
		Example: `  podtailor init
  podtailor check`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := filepath.Clean(cmp.Or(append(args, ".")...))
			path := filepath.Join(dir, config.FileName)
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				return fmt.Errorf("%q is not a directory", dir)
			}
			if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
				return fmt.Errorf("%q is not a regular file", path)
			} else if err == nil && !force {
				return errors.New(path + " exists; --force replaces it")
			}
			progress, files := startProgress(cmd.ErrOrStderr(), "reading"), workspace.New(cmd.InOrStdin())
			options.Inputs, options.KubeVersion, options.Progress = []string{dir}, kube.EmbeddedVersion, progress.update
			apps, err := discover.NewLoader(options).Apps(cmd.Context(), files)
			if progress.stop(); err != nil {
				return err
			}
			proposal, err := propose.For(dir, apps)
			if err == nil {
				err = files.With(path, proposal.YAML()).Write()
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), report.Printable(fmt.Sprintf("Wrote %s. Add your clusters' rules to it, and run `podtailor check` beside it.", path)))
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&force, "force", false, "replace a config that exists")
	flags.BoolVar(&options.Fetch.Offline, "offline", false, "take remote charts and repositories from the cache only")
	flags.StringVar(&options.Fetch.CacheDir, "cache-dir", "", "cache `directory` (default: podtailor in the user's cache directory)")
	return cmd
}

package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/config"
	"podtailor.dev/podtailor/internal/workspace"
)

// checkFlags are the flags of every command that runs a check.
type checkFlags struct {
	options    check.Options
	configFile string
}

func (f *checkFlags) add(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	addInputFlags(flags, &o.Inputs)
	flags.StringArrayVar(&o.Rules, "rules", nil, "file or directory of the cluster's rules: namespaces, quotas, policies, nodes, profiles; repeats")
	flags.StringArrayVar(&o.PostRender, "post-render", nil, "apply the profiles in this `path` as the post-renderer would; repeats")
	flags.StringToStringVar(&o.Producers, "producer", nil, "state an operator's version, as in `NAME=VERSION`; repeats")
	flags.StringSliceVar(&o.AssumePass, "assume-pass", nil, "assume that a `rule` which cannot be evaluated offline passes; repeats")
	flags.StringVar(&f.configFile, "config", "", "config `file` (default: "+config.FileName+" in the input or the working directory)")
	flags.BoolVar(&o.Tests, "tests", false, "count Helm's test pods as any other; by default they only warn")
}

// session is a checker at work for one command.
type session struct {
	*check.Checker
	files    *workspace.Files
	config   *config.Config
	progress *progress
}

// open starts a checker on the command's inputs. The caller closes it.
func (f *checkFlags) open(cmd *cobra.Command, inputs []string) (*session, error) {
	s := &session{files: workspace.New(cmd.InOrStdin())}
	var err error
	if f.configFile != "" {
		s.config, err = config.Load(s.files, f.configFile)
	} else {
		s.config, err = config.Find(s.files, inputs)
	}
	if err != nil {
		return nil, err
	}
	o := f.options
	o.Inputs.Inputs = inputs
	if !cmd.Flags().Changed("namespace") {
		o.Inputs.Namespace = ""
	}
	if o = o.Over(s.config); len(o.Inputs.Inputs) == 0 {
		return nil, fmt.Errorf("give a file, directory or chart, or - for standard input (see '%s --help')", cmd.CommandPath())
	}
	s.progress = startProgress(cmd.ErrOrStderr(), "checking")
	o.Inputs.Progress = s.progress.update
	if s.Checker, err = check.New(s.files, o); err != nil {
		s.progress.stop()
		return nil, err
	}
	return s, nil
}

func (s *session) close() {
	s.progress.stop()
	s.Close()
}

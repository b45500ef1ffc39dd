package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/collector"
	"podtailor.dev/podtailor/internal/config"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/workspace"
)

// checkFlags are the flags of every command that runs a check.
type checkFlags struct {
	// keep lets a command that checks only once use the cache for whole apps.
	keep       bool
	options    check.Options
	configFile string
	noCache    bool
	live       bool
	// dryRun, allowLookup and release need the cluster.
	dryRun, allowLookup bool
	release             string
	cluster             clusterFlags
	// client is set once the live rules are in options.
	client *live.Client
}

func (f *checkFlags) add(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	addInputFlags(flags, &o.Inputs)
	addRuleFlags(flags, o)
	flags.StringArrayVar(&o.PostRender, "post-render", nil, "apply the profiles in this `path` as the post-renderer would; repeats")
	flags.StringArrayVar(&o.Inputs.Exclude, "exclude", nil, "skip paths that match this .gitignore `pattern` when scanning a directory; repeats")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither read nor write rendered apps and reports in the cache")
	flags.StringVar(&f.configFile, "config", "", "config `file` (default: "+config.FileName+" in the input or the working directory)")
	flags.BoolFunc("server-side", "whether your own helm or kubectl applies server-side (default: only Helm 4 does)", func(text string) error {
		stated, err := strconv.ParseBool(text)
		o.ServerSide = &stated
		return err
	})
	flags.BoolVar(&o.Tests, "tests", false, "fail on Helm's test pods too; by default they only give warnings")
}

// addLive adds --app, --cluster, --live and kubectl's flags. It comes after the command's own.
func (f *checkFlags) addLive(cmd *cobra.Command) {
	only := &f.options.Only
	cmd.Flags().StringArrayVar(&only.Apps, "app", nil, "work only on the apps whose names match this `glob`; repeats")
	cmd.Flags().StringArrayVar(&only.Clusters, "cluster", nil, "work only on the clusters whose names match this `glob`; repeats")
	cmd.Flags().BoolVar(&f.live, "live", false, "take the rules from the current cluster, reached with kubectl's flags")
	cmd.Flags().BoolVar(&f.allowLookup, "allow-lookup", false, "with --live, let a chart's lookup read the cluster, except for the values of Secrets")
	cmd.Flags().StringVar(&f.release, "from-release", "", "check an upgrade of the Helm release with this `name`, using its current values; implies --live")
	own := map[string]bool{"kubeconfig": true, "context": true}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { own[flag.Name] = true })
	f.cluster.add(cmd)
	// The rest work, but would bury the command's own in its help.
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Hidden || !own[flag.Name] })
}

func addRuleFlags(flags *pflag.FlagSet, o *check.Options) {
	flags.StringArrayVar(&o.Rules, "rules", nil, "`path` to the cluster's rules, such as namespaces, quotas, policies and nodes; repeats")
	flags.StringToStringVar(&o.Producers, "producer", nil, "give an operator's or injector's version as `NAME=VERSION`, or disable it with NAME=off; repeats")
	flags.StringSliceVar(&o.AssumePass, "assume-pass", nil, "assume that this undecided `rule` passes; repeats")
}

// session is a checker at work for one command.
type session struct {
	*check.Checker
	files    *workspace.Files
	config   *config.Config
	progress *progress
	// client is nil without --live.
	client *live.Client
	dryRun bool
}

// given returns the options that the user gave, so that the config can fill in the rest.
func (f *checkFlags) given(cmd *cobra.Command) check.Options {
	o := f.options
	if !cmd.Flags().Changed("namespace") {
		o.Inputs.Namespace = ""
	}
	if !f.noCache && o.Inputs.Fetch.Results == nil {
		o.Inputs.Fetch.Results = o.Inputs.Fetch.OpenResults()
	}
	return o
}

// open starts a checker on the command's inputs. The caller closes it.
func (f *checkFlags) open(cmd *cobra.Command, inputs []string) (*session, error) {
	s := &session{files: workspace.New(cmd.InOrStdin())}
	var err error
	if s.config, err = config.Open(s.files, f.configFile, inputs); err != nil {
		return nil, err
	}
	o := f.given(cmd)
	o.Inputs.Inputs = inputs
	if o = o.Over(s.config); len(o.Inputs.Inputs)+len(o.Inputs.Installed) == 0 {
		return nil, fmt.Errorf("give a file, directory or chart, or - for standard input (see '%s --help')", cmd.CommandPath())
	}
	s.progress = startProgress(cmd.ErrOrStderr(), "checking")
	o.Inputs.Progress = s.progress.update
	if f.live || f.dryRun || f.release != "" {
		err = f.goLive(cmd.Context(), &o)
		s.client, s.dryRun = f.client, f.dryRun
	} else if f.allowLookup {
		err = errors.New("--allow-lookup needs --live")
	}
	if o.Inputs.Keep = f.keep && worthKeeping(o); o.Inputs.Keep {
		collector.Delay(collector.ForScan)
	}
	if err == nil {
		s.Checker, err = check.New(s.files, o)
	}
	if err != nil {
		s.progress.stop()
		return nil, err
	}
	return s, nil
}

func (s *session) close() {
	s.progress.stop()
	s.Close()
}

// knows reports whether the kubeconfig has a cluster of this name.
func (f *clusterFlags) knows(name string) bool {
	kubeconfig, err := f.kubectl.ToRawKubeConfigLoader().ConfigAccess().GetStartingConfig()
	return err == nil && kubeconfig.Clusters[name] != nil
}

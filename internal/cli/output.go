package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/waiver"
)

// format is the value of -o.
type format struct {
	name    string
	allowed []string
}

func (f *format) String() string { return f.name }
func (f *format) Type() string   { return "format" }

func (f *format) Set(name string) error {
	if !slices.Contains(f.allowed, name) {
		return fmt.Errorf("use one of %s", strings.Join(f.allowed, ", "))
	}
	f.name = name
	return nil
}

// addFormat adds -o, whose default is the first of the allowed formats.
func addFormat(cmd *cobra.Command, f *format, allowed ...string) {
	*f = format{name: allowed[0], allowed: allowed}
	cmd.Flags().VarP(f, "output", "o", "output format: "+strings.Join(allowed, ", "))
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// outputFlags are the flags of every command that reports a result.
type outputFlags struct {
	format         format
	allowUndecided bool
	all            bool
	strict         bool
	baseline       string
	// markdown writes the command's own form for a pull request.
	markdown func(w io.Writer, r *result.Result, all bool) error
}

func (f *outputFlags) add(cmd *cobra.Command) {
	f.addFormats(cmd)
	cmd.Flags().StringVar(&f.baseline, "baseline", "", "`file` of known findings that do not fail the run")
}

func (f *outputFlags) addFormats(cmd *cobra.Command) {
	f.markdown = report.Markdown
	addFormat(cmd, &f.format, "text", "json", "sarif", "junit", "github", "markdown", "html")
	cmd.Flags().BoolVar(&f.allowUndecided, "allow-undecided", false, "exit 0 rather than 3 when something is undecided")
	cmd.Flags().BoolVar(&f.all, "all", false, "list every pod and error, rather than group a large report by cause")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit 3 if an unknown kind, webhook or operator version could affect the pods")
}

// waive marks the findings that the config ignores or the baseline holds.
func (f *outputFlags) waive(s *session, r *result.Result) error {
	waiver.Apply(r, s.config.Ignore)
	return waiver.ApplyBaseline(s.files, cmp.Or(f.baseline, s.config.Baseline), r)
}

// write reports a result and returns its exit code. text writes the command's
// own form for people.
func (f *outputFlags) write(cmd *cobra.Command, r *result.Result, text func(report.TextOptions) error) error {
	out := cmd.OutOrStdout()
	var err error
	switch f.format.name {
	case "json":
		err = report.JSON(out, r)
	case "sarif":
		err = report.SARIF(out, r)
	case "junit":
		err = report.JUnit(out, r)
	case "github":
		err = report.GitHub(out, r, f.all)
	case "markdown":
		err = f.markdown(out, r, f.all)
	case "html":
		err = report.HTML(out, r)
	default:
		if len(r.StandingErrors()) == 0 || len(r.Pods)+len(r.Findings) > 0 || len(r.Apps) > len(r.Errors) && len(r.Errors) > 1 {
			err = text(report.TextOptions{Colour: wantsColour(out), All: f.all})
		}
	}
	if err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	for _, message := range report.Errors(r, f.all) {
		printError(cmd.ErrOrStderr(), message)
	}
	return exitFor(r, f.allowUndecided, f.strict)
}

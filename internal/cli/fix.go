package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fix"
	"podtailor.dev/podtailor/internal/image"
	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/result"
)

func newFixCommand() *cobra.Command {
	var flags checkFlags
	var output outputFlags
	var options fix.Options
	var routes []string
	var sizes map[string]string
	var mirrors []string
	var write, acceptGuesses bool
	cmd := &cobra.Command{
		Use:   "fix INPUT...",
		Short: "Find the smallest change that makes every pod fit, and prove it",
		Long: `Find the smallest change to your files that gets every pod admitted and scheduled,
prove it by checking them again, and print it as a diff. --write applies it.`,
		Example: `  # Show the fix for a chart
  podtailor fix ./chart -n ci -f values.yaml --rules rules/

  # Write it, with your own sizes for whatever lacks one
  podtailor fix ./chart -n ci -f values.yaml --rules rules/ --write \
    --size requests.cpu=100m,requests.memory=128Mi,limits.memory=512Mi --size dind:limits.memory=4Gi

  # Move the images that a policy refuses to your mirror
  podtailor fix ./chart -f values.yaml --rules rules/ --mirror docker.io=registry.example.com/hub

  # Size every container from its use over the last two weeks
  podtailor fix ./chart -n ci -f values.yaml --resize --prometheus http://localhost:9090

  # Add a profile's toleration to every pod, through the chart's own values
  podtailor fix ./chart -f values.yaml --want tolerate-ci.yaml --write`,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.options.Inputs.OutDir = cmp.Or(options.Out, ".")
			s, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			defer s.close()
			configured := map[string]string{}
			for key, q := range s.config.Sizes {
				configured[key] = q.String()
			}
			if err := errors.Join(options.Sizes.Add("sizes in the config", configured), options.Sizes.Add("--size", sizes)); err != nil {
				return err
			}
			if options.Mirrors, err = mirrorsOf(s.config.Mirrors, mirrors); err != nil {
				return err
			}
			if options.Routes, err = parseRoutes(routes); err != nil {
				return err
			}
			options.Progress = s.progress.say
			options.Ignore, options.Baseline = s.config.Ignore, cmp.Or(output.baseline, s.config.Baseline)
			outcome, err := s.fix(cmd.Context(), options)
			if s.progress.stop(); err != nil {
				return err
			}
			r := &outcome.Result
			withheld := r.NeedsAcceptance() && !acceptGuesses
			if write && !withheld && len(r.Fixes) > 0 {
				if err := outcome.Files.Write(); err != nil {
					return err
				}
				r.Written = true
			}
			output.markdown = func(w io.Writer, r *result.Result, all bool) error { return report.FixesMarkdown(w, r, all, withheld) }
			err = output.write(cmd, r, func(o report.TextOptions) error { return report.Fixes(cmd.OutOrStdout(), r, o, withheld) })
			if code, _ := errors.AsType[exitCode](err); (err == nil || code == exitUndecided) && r.Pending() {
				return exitFindings
			}
			return err
		},
	}
	flags.add(cmd)
	output.add(cmd)
	f := cmd.Flags()
	f.BoolVar(&write, "write", false, "apply the change to your files, all of them or none")
	f.StringVar(&options.Out, "out", ".", "`directory` for new files")
	f.BoolVar(&acceptGuesses, "accept-guesses", false, "let --write write a value that could stop a container, such as a guessed memory limit")
	f.StringToStringVar(&sizes, "size", nil, "size for a missing request or limit, as in `[CONTAINER:]KEY=VALUE` with a key such as requests.cpu; repeats")
	f.StringArrayVar(&mirrors, "mirror", nil, "move refused images to another registry, as in `FROM=TO`; FROM is docker.io for bare names, or * for any; repeats")
	f.StringArrayVar(&options.Want, "want", nil, "also make the changes that the profiles in this `path` describe; repeats")
	f.StringSliceVar(&routes, "routes", nil, "write only by the routes in this `list`, such as value,field (default: all)")
	f.BoolVar(&flags.dryRun, "server-dry-run", false, "learn from dry runs what unknown webhooks inject, and have the cluster confirm the result; implies --live")
	f.BoolVar(&options.Resize, "resize", false, "also resize pods that fit but are far from their measured use")
	f.StringSliceVar(&options.Advice, "advice", nil, "also fix advice warnings; --advice=RULE fixes only the named `rules`")
	f.Lookup("advice").NoOptDefVal = fix.AllAdvice
	addMeasureFlags(f, &options.Prometheus)
	flags.addLive(cmd)
	return cmd
}

// mirrorsOf joins the config's mirrors with those of --mirror, which win.
func mirrorsOf(configured map[string]string, flags []string) ([]v1alpha1.Mirror, error) {
	all := map[string]string{}
	maps.Copy(all, configured)
	for _, flag := range flags {
		from, to, found := strings.Cut(flag, "=")
		if !found {
			return nil, fmt.Errorf("--mirror %q: give FROM=TO, as in docker.io=registry.example.com/hub", flag)
		}
		all[from] = strings.TrimSuffix(to, "/")
		if err := image.CheckMirror(v1alpha1.Mirror{From: from, To: all[from]}); err != nil {
			return nil, fmt.Errorf("--mirror %q: %w", flag, err)
		}
	}
	var mirrors []v1alpha1.Mirror
	for _, from := range slices.Sorted(maps.Keys(all)) {
		mirrors = append(mirrors, v1alpha1.Mirror{From: from, To: all[from]})
	}
	return mirrors, nil
}

func parseRoutes(names []string) (routes []result.Route, err error) {
	known := []string{"value", "field", "annotation", "patch", "profile", "policy", "post-render"}
	for _, name := range names {
		if name = strings.TrimSpace(name); !slices.Contains(known, name) {
			return nil, fmt.Errorf("--routes: %q is no route; use %s", name, strings.Join(known, ", "))
		}
		routes = append(routes, result.Route(name))
	}
	return routes, nil
}

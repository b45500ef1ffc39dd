package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"podtailor.dev/podtailor/internal/cli"
)

// TestReference keeps docs/commands.md equal to the commands' own help.
func TestReference(t *testing.T) {
	root := cli.NewRoot()
	var page strings.Builder
	fmt.Fprintf(&page, "# Commands\n\n<!-- Generated from the help texts by `make generate`. -->\n\n%s\n\n", root.Long)
	page.WriteString("`podtailor completion bash|zsh|fish|powershell` prints a shell's completion script.\n")
	check, _, err := root.Find([]string{"check"})
	if err != nil {
		t.Fatal(err)
	}
	kubectl := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	genericclioptions.NewConfigFlags(true).AddFlags(kubectl)
	for _, cmd := range below(root) {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
		name := strings.TrimPrefix(cmd.CommandPath(), "podtailor ")
		fmt.Fprintf(&page, "\n## %s\n\n`%s`\n\n%s\n\n```sh\n%s\n```\n", name, cmd.UseLine(), description(cmd.Long, cmd.Short), cmd.Example)
		own, shared := pflag.NewFlagSet(name, pflag.ContinueOnError), map[string]bool{}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			switch {
			case has(kubectl, flag):
				shared["kubectl's flags, such as `--context`"] = true
			case cmd != check && has(check.Flags(), flag) && cmd.Flags().Lookup("values") != nil:
				shared["the input and rule flags of [check](#check)"] = true
			case cmd.Name() == "doctor" && has(check.Flags(), flag):
				shared["the rule and output flags of [check](#check)"] = true
			default:
				own.AddFlag(flag)
			}
		})
		if len(shared) > 0 {
			fmt.Fprintf(&page, "\nIt also takes %s.\n", strings.Join(slices.Sorted(maps.Keys(shared)), ", and "))
		}
		if own.HasAvailableFlags() {
			fmt.Fprintf(&page, "\n```text\n%s```\n", own.FlagUsages())
		}
	}

	const file = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(file, []byte(page.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(file)
	if diff := cmp.Diff(string(stored), page.String()); err != nil || diff != "" {
		t.Errorf("run `make generate`: %v\n%s", err, diff)
	}
}

// below lists the commands under one, each followed by its own.
func below(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		all = append(append(all, cmd), below(cmd)...)
	}
	return all
}

func has(flags *pflag.FlagSet, flag *pflag.Flag) bool {
	other := flags.Lookup(flag.Name)
	return other != nil && other.Usage == flag.Usage
}

func description(long, short string) string {
	if long == "" {
		return short + "."
	}
	return long
}

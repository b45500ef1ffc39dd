package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/cli"
)

// TestReference keeps docs/commands.md equal to the commands' own help.
func TestReference(t *testing.T) {
	root := cli.NewRoot()
	var page strings.Builder
	fmt.Fprintf(&page, "# Commands\n\n<!-- Generated from the help texts by `make generate`. -->\n\n%s\n\n", root.Long)
	page.WriteString("`podtailor completion bash|zsh|fish|powershell` prints a shell's completion script.\n")
	checkFlags := map[string]bool{}
	if check, _, err := root.Find([]string{"check"}); err == nil {
		for line := range strings.Lines(check.Flags().FlagUsages()) {
			checkFlags[strings.Join(strings.Fields(line), " ")] = true
		}
	}
	for _, cmd := range root.Commands() {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
		fmt.Fprintf(&page, "\n## %s\n\n`%s`\n\n%s\n\n```sh\n%s\n```\n", cmd.Name(), cmd.UseLine(), description(cmd.Long, cmd.Short), cmd.Example)
		var own string
		shared := 0
		for line := range strings.Lines(cmd.Flags().FlagUsages()) {
			if cmd.Name() != "check" && cmd.Flags().Lookup("values") != nil && checkFlags[strings.Join(strings.Fields(line), " ")] {
				shared++
			} else {
				own += line
			}
		}
		if shared > 0 {
			page.WriteString("\nIt takes the input and rule flags of [check](#check).\n")
		}
		if own != "" {
			fmt.Fprintf(&page, "\n```text\n%s```\n", own)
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

func description(long, short string) string {
	if long == "" {
		return short + "."
	}
	return long
}

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	repository = "../.."
	// A page that holds this line is skipped without the program.
	needsKyverno = "<!-- needs podtailor-kyverno -->"
	// A line of shown output that stands for any number of lines.
	elision = "...\n"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	// A prompt and its command, which goes on after a line that ends in a backslash.
	prompt = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

// TestDocs types the commands in the console blocks of the README and the task
// pages, in a copy of examples/, and requires the output that they show.
func TestDocs(t *testing.T) {
	for _, name := range pages(t, "README.md", "docs/tasks/*.md") {
		page := readPage(t, name)
		if !consoleBlock.MatchString(page) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := terminal{program: "podtailor", home: t.TempDir(), dir: t.TempDir()}
			if strings.Contains(page, needsKyverno) {
				term.program = besideKyverno(t)
			}
			if err := os.CopyFS(filepath.Join(term.dir, "examples"), os.DirFS(filepath.Join(repository, "examples"))); err != nil {
				t.Fatal(err)
			}
			replayed := consoleBlock.ReplaceAllStringFunc(page, func(block string) string {
				return "```console\n" + term.replay(t, consoleBlock.FindStringSubmatch(block)[1]) + "```"
			})
			if *update {
				if err := os.WriteFile(filepath.Join(repository, name), []byte(replayed), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(page, replayed); diff != "" {
				t.Errorf("if the new output is right, run this test with -update (-shown +printed):\n%s", diff)
			}
		})
	}
}

// besideKyverno returns the podtailor that was built with the podtailor-kyverno
// on PATH. The two work only as one release, and a test binary is of none.
func besideKyverno(t *testing.T) string {
	t.Helper()
	kyverno, err := exec.LookPath("podtailor-kyverno")
	if err != nil {
		t.Skip("podtailor-kyverno is not on PATH")
	}
	// Looking at the program also makes go test's cache depend on it.
	program, err := exec.LookPath(filepath.Join(filepath.Dir(kyverno), "podtailor"))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// terminal is as much of a shell as the pages use: no quotes, pipes or variables.
type terminal struct {
	program, home, dir string
	exitCode           int
}

// replay returns a block with what its commands really print.
func (term *terminal) replay(t *testing.T, block string) string {
	t.Helper()
	commands, outputs := prompt.FindAllStringSubmatch(block, -1), prompt.Split(block, -1)
	if outputs[0] != "" {
		t.Fatalf("a console block must start with a prompt:\n%s", block)
	}
	var replayed strings.Builder
	for i, command := range commands {
		output := term.run(t, strings.ReplaceAll(command[1], "\\\n", ""))
		if shown := outputs[i+1]; abridges(shown, output) {
			output = shown
		}
		replayed.WriteString(command[0] + output)
	}
	return replayed.String()
}

func (term *terminal) run(t *testing.T, command string) string {
	t.Helper()
	words := strings.Fields(command)
	switch {
	case command == "echo $?":
		return fmt.Sprintln(term.exitCode)
	case len(words) == 2 && words[0] == "cd":
		term.dir = filepath.Join(term.dir, words[1])
		return ""
	case len(words) == 2 && words[0] == "cat":
		text, err := os.ReadFile(filepath.Join(term.dir, words[1]))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	case len(words) == 0 || words[0] != "podtailor" || strings.ContainsAny(command, `'"$|<>;&#`):
		t.Fatalf("cannot run %q: put it in an sh block", command)
	}
	cmd := exec.CommandContext(t.Context(), term.program, words[1:]...)
	cmd.Dir = term.dir
	cmd.Env = []string{"HOME=" + term.home, "PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	// Exit code 2 is a mistake in the page, which -update must not record.
	if term.exitCode = cmd.ProcessState.ExitCode(); !slices.Contains([]int{0, 1, 3}, term.exitCode) {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// abridges reports whether shown is the output, but for its elisions.
func abridges(shown, output string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == elision {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(output)
}

func TestAbridges(t *testing.T) {
	for shown, want := range map[string]bool{
		"a\nb\nc\n": true, "a\n...\n": true, "...\nb\n...\n": true, "a\n...\nb\nc\n": true,
		"": false, "a\nc\n": false, "...\nb\n": false, "c\n...\na\n": false, ".\nb\nc\n": false,
	} {
		if got := abridges(shown, "a\nb\nc\n"); got != want {
			t.Errorf("abridges(%q) = %t", shown, got)
		}
	}
}

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// TestLinks requires that each relative link leads to a file, and to a heading
// where it names one.
func TestLinks(t *testing.T) {
	for _, name := range pages(t, "*.md", "docs/*.md", "docs/*/*.md") {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(readPage(t, name), ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(match[1], ":") {
				continue
			}
			target, anchor, _ := strings.Cut(match[1], "#")
			file := name
			if target != "" {
				file = filepath.Join(filepath.Dir(name), target)
			}
			if _, err := os.Stat(filepath.Join(repository, file)); err != nil || !filepath.IsLocal(file) {
				t.Errorf("%s: %s leads to no file of the repository", name, match[1])
			} else if anchor != "" && !slices.Contains(anchors(readPage(t, file)), anchor) {
				t.Errorf("%s: %s leads to no heading", name, match[1])
			}
		}
	}
}

func anchors(page string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}

// pages lists the files that match, from the repository's root.
func pages(t *testing.T, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := fs.Glob(os.DirFS(repository), pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		names = append(names, found...)
	}
	return names
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

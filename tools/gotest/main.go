// Command gotest runs a `go test` command, and lists the tests that it skipped.
// With -expected, any other skip than those in that file fails the run.
//
//	gotest [-expected FILE] go test -json PACKAGE...
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

// event is one line of `go test -json`.
type event struct{ Action, Package, Test, Output string }

// name is as the file of expected skips has it.
func (e event) name() string { return path.Base(e.Package) + "." + e.Test }

// report prints about what `go test` would, then the skips. It returns the number
// of those that no pattern matches.
func report(events io.Reader, out io.Writer, expected []*regexp.Regexp) (unexpected int, err error) {
	running := map[event][]string{}
	var skips []string
	var text strings.Builder
	for decoder := json.NewDecoder(events); ; text.Reset() {
		var e event
		if err = decoder.Decode(&e); err != nil {
			break
		}
		test := event{Package: e.Package, Test: e.Test}
		switch {
		case e.Test == "" && e.Action == "fail":
			// A panic or a timeout leaves its output with a test that never ends.
			for other, lines := range running {
				if other.Package == e.Package {
					text.WriteString(strings.Join(lines, ""))
				}
			}
		case e.Test == "" && e.Output != "PASS\n" && !strings.HasPrefix(e.Output, "?"):
			text.WriteString(e.Output)
		case e.Test == "", strings.HasPrefix(e.Output, "=== "):
		case e.Action == "output":
			running[test] = append(running[test], e.Output)
		case e.Action == "fail":
			text.WriteString(strings.Join(running[test], ""))
		case e.Action == "skip":
			skip := "skipped"
			if !slices.ContainsFunc(expected, func(pattern *regexp.Regexp) bool { return pattern.MatchString(e.name()) }) {
				skip, unexpected = "SKIPPED, which is not expected:", unexpected+1
			}
			skips = append(skips, fmt.Sprintf("%s %s (%s)\n", skip, e.name(), reason(running[test])))
		}
		if e.Action == "pass" || e.Action == "fail" || e.Action == "skip" {
			delete(running, test)
		}
		if _, err := io.WriteString(out, text.String()); err != nil {
			return 0, err
		}
	}
	if !errors.Is(err, io.EOF) {
		return 0, err
	}
	slices.Sort(skips)
	_, err = io.WriteString(out, strings.Join(skips, ""))
	return unexpected, err
}

// reason is the last thing that a skipped test logged.
func reason(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "--- SKIP") {
			return line
		}
	}
	return "no reason given"
}

// readPatterns takes a regular expression from each line but the comments.
func readPatterns(file string) ([]*regexp.Regexp, error) {
	data, err := os.ReadFile(file)
	var patterns []*regexp.Regexp
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		pattern, errPattern := regexp.Compile("^(" + line + ")$")
		patterns, err = append(patterns, pattern), errors.Join(err, errPattern)
	}
	return patterns, err
}

func run(file string, command []string) error {
	expected, err := []*regexp.Regexp{regexp.MustCompile("")}, error(nil)
	if file != "" {
		if expected, err = readPatterns(file); err != nil {
			return err
		}
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	events, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	unexpected, err := report(events, os.Stdout, expected)
	if unexpected > 0 {
		err = fmt.Errorf("%s does not list %d of the skipped tests", file, unexpected)
	}
	_, errRest := io.Copy(os.Stdout, events)
	return errors.Join(err, errRest, cmd.Wait())
}

func main() {
	log.SetFlags(0)
	file := flag.String("expected", "", "`file` that lists the tests which may skip")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: gotest [-expected FILE] go test -json PACKAGE...")
	}
	if err := run(*file, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

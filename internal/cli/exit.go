package cli

import (
	"fmt"
	"io"

	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/result"
)

// exitCode is an error that only sets the exit code: the command has already
// said all there is to say.
type exitCode int

const (
	exitFindings    exitCode = 1
	exitBadInput    exitCode = 2
	exitUndecided   exitCode = 3
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// exitFor gives the exit code of a result, or nil for success.
func exitFor(r *result.Result, allowUndecided, strict bool) error {
	switch {
	case len(r.StandingErrors()) > 0:
		return exitBadInput
	case r.Has(result.Error):
		return exitFindings
	case r.Has(result.Undecided) && !allowUndecided, strict && r.HasGaps():
		return exitUndecided
	}
	return nil
}

func printError(w io.Writer, message string) {
	_, _ = fmt.Fprintln(w, "podtailor:", report.Printable(message))
}

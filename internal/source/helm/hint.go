package helm

import (
	"fmt"
	"regexp"
	"strings"
)

// withHint puts a hint on a line of its own after Helm's words.
func withHint(err error, hint string) error { return fmt.Errorf("%w\nhint: %s", err, hint) }

// lookupHint explains a failure that follows a lookup, which finds nothing here.
func lookupHint(err error, lookups []string) error {
	switch {
	case err == nil || len(lookups) == 0:
		return err
	case strings.Contains(err.Error(), "controllerServiceAccount"):
		return withHint(err, "the chart looks for ARC's controller in the cluster, which cannot be done offline; "+
			"set the values controllerServiceAccount.name and controllerServiceAccount.namespace to its service account, or pass --live --allow-lookup")
	}
	return withHint(err, "the chart looked up "+strings.Join(lookups, ", ")+
		" in the cluster, which finds nothing offline; if that is the cause, give what it looks for as a value, or pass --live --allow-lookup")
}

var plainWord = regexp.MustCompile(`^[\w./@:=+-]+$`)

// ShellWord quotes text for a command that the user may paste.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

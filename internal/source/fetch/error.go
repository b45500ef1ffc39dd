package fetch

import (
	"errors"
	"regexp"
)

// ErrOffline is the cause given for what only the network has.
var ErrOffline = errors.New("it is not in the cache, and --offline is set")

// Error is a chart, file or repository that could not be fetched.
type Error struct {
	// Host is the server that has it. It is empty for a repository name that Helm
	// does not know.
	Host string
	// Offline says that --offline kept podtailor from asking the server.
	Offline bool
	// Unreachable says that the server gave no answer, or only that it is out of
	// order or busy. With neither this nor Offline, the request itself is at fault.
	Unreachable bool

	what  string
	cause error
}

func newError(what, location string, cause error) *Error {
	e := &Error{Host: hostOf(location), Offline: errors.Is(cause, ErrOffline) || errors.Is(cause, errDamagedOffline), what: what, cause: cause}
	if silent, ok := errors.AsType[unreachable](cause); ok {
		e.Host, e.Unreachable = silent.host, true
	}
	return e
}

// Error redacts the whole message, since servers' errors repeat the URL.
func (e *Error) Error() string { return Redact("fetch " + e.what + ": " + e.cause.Error()) }

func (e *Error) Unwrap() error { return e.cause }

// unreachable marks the error of a server that gave no useful answer. After a
// redirect, that is not the one which was asked.
type unreachable struct {
	error
	host string
}

func (u unreachable) Unwrap() error { return u.error }

var (
	// A password may hold an @. The user of an SSH address is no secret, and stays unless it has one.
	userInfo = regexp.MustCompile(`(?i)(https?|oci)://[^/\s]+@|(\w+)://[^/\s:]*:[^/\s]*@`)
	// Git also takes user@host:path.
	hostPart = regexp.MustCompile(`^(?:[\w+]+://(?:[^/]*@)?([^/?#]+)|[^/@]+@([^/:]+):)`)
)

// Redact removes the credentials from every URL in text.
func Redact(text string) string { return userInfo.ReplaceAllString(text, "$1$2://") }

func hostOf(location string) string {
	if m := hostPart.FindStringSubmatch(location); m != nil {
		return m[1] + m[2]
	}
	return ""
}

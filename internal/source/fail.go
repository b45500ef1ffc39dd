package source

import (
	"cmp"
	"errors"
	"fmt"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/fetch"
)

// ErrUndecided marks an error about something that is in order, but that only a
// cluster or another program could tell.
var ErrUndecided = errors.New("cannot be rendered offline")

// Undecided returns an error that is ErrUndecided for the given reason.
func Undecided(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUndecided, fmt.Sprintf(format, args...))
}

type fieldError struct {
	error
	path fieldpath.Path
}

func (e fieldError) Unwrap() error { return e.error }

// At ties an error to a field of the object that declares an app, unless it is
// nil or already tied to one.
func At(path fieldpath.Path, err error) error {
	if _, tied := errors.AsType[fieldError](err); tied || err == nil {
		return err
	}
	return fieldError{err, path}
}

// Failure is an error of a declared app, with the line that leads to it.
type Failure struct {
	Origin result.Origin
	Object result.Ref
	Cause  error
}

func (f *Failure) Error() string { return fmt.Sprintf("%s: %s: %v", f.Origin, f.Object, f.Cause) }
func (f *Failure) Unwrap() error { return f.Cause }

// Failures takes an app's Err apart into the errors that were joined in it.
func Failures(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !ok || errors.Join(joined.Unwrap()...).Error() != err.Error():
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, Failures(part)...)
	}
	return all
}

// Unreachable is the first host that could not be asked, if nothing else is wrong.
func Unreachable(err error) (host string) {
	for _, part := range Failures(err) {
		if failed, ok := errors.AsType[*fetch.Error](part); ok && (failed.Offline || failed.Unreachable) {
			host = cmp.Or(host, failed.Host)
		} else if kept, ok := errors.AsType[keptError](part); ok && kept.Host != "" {
			host = cmp.Or(host, kept.Host)
		} else {
			return ""
		}
	}
	return host
}

// Fail records why the app, or a part of it, is missing. It names the object
// that asked for it, and that object's line.
func (a *App) Fail(d *Declared, err error) {
	if err == nil {
		return
	}
	field, _ := errors.AsType[fieldError](err)
	origin := d.Locate(field.path)
	if !errors.Is(err, ErrUndecided) {
		a.Err = errors.Join(a.Err, &Failure{Origin: origin, Object: d.Ref(), Cause: err})
		return
	}
	a.Findings = append(a.Findings, result.Finding{
		Stage: result.StageSource, Severity: result.Undecided, Message: fmt.Sprintf("%s %s", d.Ref(), err), Origin: origin, Object: d.Ref(),
	})
}

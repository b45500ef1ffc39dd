// Package limit bounds the time, memory and output of a render.
//
// Go templates cannot be cancelled and a process cannot recover from running out of
// memory. So a watchdog gives up on a render, and the functions that its templates
// call fail from then on.
package limit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"text/template"
	"time"
)

// The limits of one render.
const (
	MaxTime = 30 * time.Second
	// MaxOutput bounds all output together, and any one text that a template makes.
	MaxOutput = 64 << 20
	// MaxSteps bounds the passes through loops and named templates.
	MaxSteps = 2_000_000
	// MaxMemory bounds how far the heap may grow during a render.
	MaxMemory = 512 << 20
	// MaxEntries and MaxValueDepth bound a value that is printed, copied or merged.
	MaxEntries    = 1_000_000
	MaxValueDepth = 1000
	// MaxYAMLEntries is lower, since YAML takes about 1 KiB an entry to write.
	MaxYAMLEntries = 250_000
	// maxTOMLEntries is lower still, since TOML's parser has no limit on nesting.
	maxTOMLEntries = 50_000
	// maxFrames bounds the stack. It leaves room for the 1000 nested includes
	// that Helm allows.
	maxFrames = 30_000
)

// ErrExceeded is in the error of a render that passed a limit.
var ErrExceeded = errors.New("rendering passed the limit")

// ErrOutput is for a render whose output is larger than MaxOutput.
var ErrOutput = fmt.Errorf("%w of %d MiB of text", ErrExceeded, MaxOutput>>20)

var (
	errTime   = fmt.Errorf("%w of %s", ErrExceeded, MaxTime)
	errSteps  = fmt.Errorf("%w of %d loop passes and template calls", ErrExceeded, MaxSteps)
	errMemory = fmt.Errorf("%w of %d MiB of memory", ErrExceeded, MaxMemory>>20)

	errRecursion  = fmt.Errorf("%w of nested calls: a template calls itself without end", ErrExceeded)
	errValueDepth = fmt.Errorf("%w of %d levels in one value", ErrExceeded, MaxValueDepth)
	errCycle      = fmt.Errorf("%w: a map holds itself", errValueDepth)
)

func errEntries(limit int) error {
	return fmt.Errorf("%w of %d entries in one value", ErrExceeded, limit)
}

type run struct {
	stopped atomic.Pointer[error]
	steps   int
	calls   int
	// ceiling is the largest heap allowed, and measured is when the render itself
	// last looked at the heap.
	ceiling  uint64
	measured time.Time
}

// checkHeap is called by the render, since on a busy machine it can allocate
// gigabytes before the watchdog gets its turn.
func (r *run) checkHeap() error {
	if time.Since(r.measured) > time.Millisecond {
		if r.measured = time.Now(); heapSize() > r.ceiling {
			return r.stop(errMemory)
		}
	}
	return r.err()
}

func newRun() *run {
	// The heap is shared with other work, whose garbage grows with its size.
	return &run{ceiling: 2*heapSize() + MaxMemory}
}

func (r *run) stop(cause error) error {
	r.stopped.CompareAndSwap(nil, &cause)
	return r.err()
}

func (r *run) err() error {
	if cause := r.stopped.Load(); cause != nil {
		return *cause
	}
	return nil
}

// Run calls work within the limits, and gives it the functions to lay over those
// of its templates. After an error work may still be running, so whatever it
// writes must not be read.
func Run(ctx context.Context, work func(functions template.FuncMap) error) error {
	r := newRun()
	done, ended := make(chan error, 1), make(chan struct{})
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("rendering failed: %v", cause)
			}
			done <- unguarded(err)
			close(ended)
		}()
		err = work(r.functions())
	}()
	err := r.watch(ctx, done)
	if errors.Is(r.err(), errMemory) {
		// What this render leaves behind would raise the ceiling of the next.
		select {
		case <-ended:
		case <-time.After(time.Second):
		}
		runtime.GC()
	}
	return cmp.Or(r.err(), err)
}

func (r *run) watch(ctx context.Context, done <-chan error) error {
	deadline, poll := time.After(MaxTime), time.NewTicker(10*time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return r.stop(ctx.Err())
		case <-deadline:
			return r.stop(errTime)
		case <-poll.C:
			if heapSize() > r.ceiling {
				return r.stop(errMemory)
			}
		}
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

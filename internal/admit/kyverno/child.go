package kyverno

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/internal/version"
)

const (
	program = "podtailor-kyverno"
	advice  = "; put the one from podtailor's own release, or from `make build`, beside podtailor or on PATH"
)

var errUnreadable = errors.New(program + " gave an answer that podtailor cannot read" + advice)

// child is a running podtailor-kyverno. After its first failure it is killed,
// and gives that failure for everything.
type child struct {
	// alive ends with the failure as its cause.
	alive context.Context
	fail  context.CancelCauseFunc
	// greeted and exited are closed when the child has done so.
	greeted, exited chan struct{}
	loaded          chan wire.Loaded

	writing sync.Mutex
	input   *json.Encoder

	lastID  atomic.Uint64
	waiting sync.Map // request ID to chan *wire.Response
	answers sync.Map // digest of a request to *wire.Response
}

// start returns without waiting for the child to come up.
func start() *child {
	c := &child{greeted: make(chan struct{}), exited: make(chan struct{}), loaded: make(chan wire.Loaded, 1)}
	c.alive, c.fail = context.WithCancelCause(context.Background())
	if err := c.launch(); err != nil {
		c.fail(err)
		close(c.exited)
	}
	return c
}

func (c *child) launch() error {
	path, err := locate()
	if err != nil {
		return errors.New(program + " is needed for Kyverno policies and was not found" + advice)
	}
	cmd := exec.CommandContext(c.alive, path, wire.Serve)
	// Kyverno reads switches from the environment, which must not sway a verdict.
	// Its start-up allocates much that it keeps, so the first collection waits
	// for a heap of 64 MiB. The child sets the pace from there.
	cmd.Env = []string{"GOGC=1600"}
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err = errors.Join(inputErr, outputErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("%s could not be started: %w%s", program, err, advice)
	}
	c.input = json.NewEncoder(input)
	go func() {
		defer close(c.exited)
		if err := c.listen(json.NewDecoder(output)); !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			c.fail(err)
		}
		_ = cmd.Wait() // The process state says it all.
		c.fail(fmt.Errorf("%s stopped before it had answered (%s)", program, cmd.ProcessState))
	}()
	// A process that the child left behind may hold the pipe open.
	context.AfterFunc(c.alive, func() { _ = output.Close() })
	return nil
}

// Program is the path of the program that runs Kyverno's engine, or nothing.
func Program() string {
	path, _ := locate()
	return path
}

// locate looks beside the running program, then on PATH.
func locate() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), program)); err == nil {
			return path, nil
		}
	}
	return exec.LookPath(program)
}

// listen hands on what the child says, until it says no more.
func (c *child) listen(output *json.Decoder) error {
	read := func(into any) error {
		err := output.Decode(into)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return errUnreadable
		}
		return err
	}
	var hello wire.Hello
	if err := read(&hello); err != nil {
		return err
	}
	if own := (wire.Hello{Protocol: wire.Protocol, Version: version.String()}); hello != own {
		return fmt.Errorf("%s is version %q (protocol %d), but podtailor is version %q (protocol %d)%s",
			program, hello.Version, hello.Protocol, own.Version, own.Protocol, advice)
	}
	close(c.greeted)
	var loaded wire.Loaded
	if err := read(&loaded); err != nil {
		return err
	}
	c.loaded <- loaded
	for {
		var response wire.Response
		if err := read(&response); err != nil {
			return err
		}
		waiter, _ := c.waiting.LoadAndDelete(response.ID)
		answer, ok := waiter.(chan *wire.Response)
		if !ok {
			return errUnreadable
		}
		answer <- &response
	}
}

// failure is nil while the child works.
func (c *child) failure() error { return context.Cause(c.alive) }

func (c *child) close() {
	c.fail(errors.New(program + " was closed"))
	<-c.exited
}

package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// guard runs a program beside a reader of standard input. When that pipe
// closes, as it does however the test binary ends, the reader kills its own
// process group, which holds only these two.
const guard = `exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@" </dev/null`

type process struct {
	name, log string
	lifeline  io.Closer
	ended     chan struct{}
}

func (c *Cluster) run(name string, args ...string) error {
	return c.Run(filepath.Join(os.Getenv(AssetsVariable), name), nil, args...)
}

// Run starts a program that ends with the cluster. env adds to its environment.
func (c *Cluster) Run(program string, env []string, args ...string) error {
	name := filepath.Base(program)
	p := &process{name: name, log: c.path(name + ".log"), ended: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	// The pipe is ours rather than the command's, which would close it on exit.
	input, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	cmd := exec.Command("sh", append([]string{"-c", guard, "sh", program}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return errors.Join(fmt.Errorf("run %s: %w", name, err), lifeline.Close())
	}
	p.lifeline = lifeline
	go func() {
		_ = cmd.Wait() // Any end before Stop is a fault, and the log says which.
		close(p.ended)
	}()
	c.processes = append(c.processes, p)
	return nil
}

func (p *process) stop() {
	_ = p.lifeline.Close()
	<-p.ended
}

// died returns an error with the end of the log when the process has ended.
func (p *process) died() error {
	select {
	case <-p.ended:
		log, _ := os.ReadFile(p.log)
		return fmt.Errorf("%s ended:\n%s", p.name, log[max(0, len(log)-2000):])
	default:
		return nil
	}
}

// Await calls check until it returns nil. It gives up after three minutes, when
// ctx ends, or when a part of the cluster dies.
func (c *Cluster) Await(ctx context.Context, what string, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	var last error
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, 300*time.Millisecond) {
		err := check(ctx)
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		for _, p := range c.processes {
			if err := p.died(); err != nil {
				return fmt.Errorf("wait for %s: %w", what, err)
			}
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for %s: %w", what, errors.Join(ctx.Err(), last))
		case <-time.After(pause):
		}
	}
}

// FreePorts finds ports on loopback. It holds each until all are found, so that they differ.
func FreePorts(n int) ([]string, error) {
	if n == 0 {
		return nil, nil
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	more, err := FreePorts(n - 1)
	return append(more, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)), err
}

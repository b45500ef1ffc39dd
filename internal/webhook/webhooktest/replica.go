package webhooktest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"
)

// Replica is one running webhook.
type Replica struct {
	// Address is where it takes pods.
	Address string

	in                   *Installation
	metrics, health, log string
	cmd                  *exec.Cmd
	ready                atomic.Bool
	ended                chan struct{}
	exit                 error
}

// Start returns a new replica once the balancer sends it calls. It is killed
// when the test ends.
func (in *Installation) Start() *Replica {
	t := in.t
	t.Helper()
	r := &Replica{in: in, log: filepath.Join(t.TempDir(), "log"), ended: make(chan struct{})}
	args := slices.Clone(in.args)
	var held []net.Listener
	for flag, address := range map[string]*string{"port": &r.Address, "metrics-port": &r.metrics, "health-port": &r.health} {
		listener := listen(t)
		held, *address = append(held, listener), listener.Addr().String()
		_, port, _ := net.SplitHostPort(*address)
		args = append(args, "--"+flag+"="+port)
	}
	for _, listener := range held {
		check(t, listener.Close())
	}
	log := must(os.Create(r.log))(t)
	r.cmd = exec.CommandContext(t.Context(), in.program, args...)
	r.cmd.Stderr = log
	check(t, errors.Join(r.cmd.Start(), log.Close()))
	go func() {
		r.exit = r.cmd.Wait()
		close(r.ended)
	}()
	t.Cleanup(func() {
		if <-r.ended; t.Failed() {
			t.Logf("log of replica %s:\n%s", r.Address, r.Log())
		}
	})
	go r.probe()
	in.add(r)
	check(t, in.cluster.Await(t.Context(), "a ready replica", func(context.Context) error {
		select {
		case <-r.ended:
			t.Fatalf("the replica ended: %v", r.exit)
		default:
		}
		if !r.ready.Load() {
			return errors.New("not ready")
		}
		return nil
	}))
	return r
}

// probe is the kubelet's readiness probe.
func (r *Replica) probe() {
	defer r.ready.Store(false)
	for {
		select {
		case <-r.ended:
			return
		case <-time.After(250 * time.Millisecond):
			_, err := get(r.health, "/readyz")
			r.ready.Store(err == nil)
		}
	}
}

// Stop sends SIGTERM, and requires a clean exit.
func (r *Replica) Stop() {
	r.in.t.Helper()
	check(r.in.t, r.cmd.Process.Signal(syscall.SIGTERM))
	<-r.ended
	check(r.in.t, r.exit)
}

// Log returns what the replica has logged.
func (r *Replica) Log() string { return string(must(os.ReadFile(r.log))(r.in.t)) }

// Metrics returns the replica's metrics page.
func (r *Replica) Metrics() string { return must(get(r.metrics, "/metrics"))(r.in.t) }

func get(address, path string) (string, error) {
	response, err := (&http.Client{Timeout: 10 * time.Second}).Get("http://" + address + path)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, response.Status)
	}
	return string(body), errors.Join(err, response.Body.Close())
}

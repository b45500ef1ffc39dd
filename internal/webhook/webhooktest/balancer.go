package webhooktest

import (
	"io"
	"net"
	"sync"
	"testing"
)

// balancer hands each new connection to the next ready replica. Like a Service,
// it leaves open connections alone when their replica turns unready.
type balancer struct {
	listener net.Listener

	mu       sync.Mutex
	replicas []*Replica
	turn     int
}

func listen(t testing.TB) net.Listener { return must(net.Listen("tcp", "127.0.0.1:0"))(t) }

func newBalancer(t testing.TB) *balancer {
	b := &balancer{listener: listen(t)}
	t.Cleanup(func() { check(t, b.listener.Close()) })
	go func() {
		for {
			caller, err := b.listener.Accept()
			if err != nil {
				return
			}
			go b.forward(caller)
		}
	}()
	return b
}

func (b *balancer) add(r *Replica) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.replicas = append(b.replicas, r)
}

func (b *balancer) next() *Replica {
	b.mu.Lock()
	defer b.mu.Unlock()
	for range b.replicas {
		if b.turn = (b.turn + 1) % len(b.replicas); b.replicas[b.turn].ready.Load() {
			return b.replicas[b.turn]
		}
	}
	return nil
}

// forward reports no error: the API server sees each as a failed call.
func (b *balancer) forward(caller net.Conn) {
	defer func() { _ = caller.Close() }()
	r := b.next()
	if r == nil {
		return
	}
	replica, err := net.Dial("tcp", r.Address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(replica, caller)
		_ = replica.Close()
	}()
	_, _ = io.Copy(caller, replica)
}

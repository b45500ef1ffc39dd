package kyverno

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
)

// The child stops a slow policy by itself. These limits are for a child that hangs.
const (
	greetingLimit = 15 * time.Second
	answerLimit   = time.Minute
)

// load gives the child its policies. A child that fails loads nothing.
func (c *child) load(ctx context.Context, load wire.Load) wire.Loaded {
	stop := c.watch(ctx, greetingLimit)
	select {
	case <-c.greeted:
	case <-c.alive.Done():
	}
	stop()
	defer c.watch(ctx, answerLimit)()
	c.send(load)
	select {
	case loaded := <-c.loaded:
		return loaded
	case <-c.alive.Done():
		return wire.Loaded{}
	}
}

// ask puts a request through one step. Answers are kept, since most pods are
// the same in every trial of a fix.
func (c *child) ask(ctx context.Context, step wire.Step, req *admit.Request) (*wire.Response, error) {
	request := wire.Request{
		Step: step, Resource: metav1.GroupVersionResource(req.Resource),
		Namespace: req.Namespace.Namespace, NamespaceKnown: req.Namespace.Known, User: req.User, Reversed: req.Reversed,
	}
	digest := sha256.New()
	err := json.NewEncoder(digest).Encode(request)
	if err == nil {
		request.Object, err = json.Marshal(req.Object.Object)
	}
	if err != nil {
		return nil, fmt.Errorf("the object cannot be sent to %s: %w", program, err)
	}
	digest.Write(request.Object)
	key := string(digest.Sum(nil))
	known, _ := c.answers.Load(key)
	if response, ok := known.(*wire.Response); ok {
		return response, nil
	}

	request.ID = c.lastID.Add(1)
	answer := make(chan *wire.Response, 1)
	c.waiting.Store(request.ID, answer)
	defer c.watch(ctx, answerLimit)()
	c.send(request)
	select {
	case response := <-answer:
		c.answers.Store(key, response)
		return response, nil
	case <-c.alive.Done():
		return nil, c.failure()
	}
}

// watch fails the child unless stop is called in time and before ctx ends.
func (c *child) watch(ctx context.Context, limit time.Duration) (stop func()) {
	timer := time.AfterFunc(limit, func() { c.fail(fmt.Errorf("%s did not answer within %s and was stopped", program, limit)) })
	forget := context.AfterFunc(ctx, func() { c.fail(fmt.Errorf("%s was interrupted", program)) })
	return func() {
		timer.Stop()
		forget()
	}
}

func (c *child) send(message any) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if c.failure() == nil {
		// A write fails only to a child that has exited, and its exit says more.
		_ = c.input.Encode(message)
	}
}

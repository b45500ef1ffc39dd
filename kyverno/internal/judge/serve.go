// Package judge answers podtailor's requests as Kyverno's webhooks would, with
// Kyverno's own engines. It adds what those lack: a third answer, undecided,
// for a policy that needs the network or something that is not known.
//
// Of the main module it may import only packages without heavy dependencies.
// Kyverno keeps its logger, CEL libraries and switches in package variables, so
// Serve sets them for the whole process.
package judge

import (
	"encoding/json"
	"errors"
	"io"
	"sync"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/internal/version"
)

// Serve holds the child's side of the conversation. It returns as soon as the
// input ends, whatever is still being evaluated: the parent is gone.
func Serve(input io.Reader, output io.Writer) error {
	if err := goOffline(); err != nil {
		return err
	}
	var writing sync.Mutex
	encoder, decoder := json.NewEncoder(output), json.NewDecoder(input)
	say := func(message any) {
		writing.Lock()
		defer writing.Unlock()
		// A write fails only when the parent is gone, which ends the input too.
		_ = encoder.Encode(message)
	}
	say(wire.Hello{Protocol: wire.Protocol, Version: version.String()})

	var load wire.Load
	if err := decoder.Decode(&load); err != nil {
		return unlessEnd(err)
	}
	ready := sync.OnceValue(func() *cluster {
		c, loaded := newCluster(load, timeLimit)
		say(loaded)
		return c
	})
	go ready()
	for {
		var request wire.Request
		if err := decoder.Decode(&request); err != nil {
			return unlessEnd(err)
		}
		go func() { say(ready().answer(request)) }()
	}
}

func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

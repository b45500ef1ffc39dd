package judge

import (
	"encoding/json"
	"io"
	"testing"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
)

func TestServeEndsWithItsInput(t *testing.T) {
	input, parent := io.Pipe()
	heard, output := io.Pipe()
	done := make(chan error)
	go func() { done <- Serve(input, output) }()

	answers := json.NewDecoder(heard)
	var hello wire.Hello
	if err := answers.Decode(&hello); err != nil || hello.Protocol != wire.Protocol {
		t.Fatalf("got %+v, %v", hello, err)
	}
	if err := json.NewEncoder(parent).Encode(wire.Load{Policies: toJSON(t, clusterPolicy(enforcing, pods, needsTeam)...)}); err != nil {
		t.Fatal(err)
	}
	var loaded wire.Loaded
	if err := answers.Decode(&loaded); err != nil || len(loaded.Steps) != 1 || loaded.Steps[0] != wire.Validate {
		t.Fatalf("got %+v, %v", loaded, err)
	}
	_ = parent.Close()
	if err := <-done; err != nil {
		t.Error(err)
	}
}

// Command podtailor-kyverno runs Kyverno's engine for podtailor, which starts
// it and talks to it over its standard streams.
package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/internal/version"
	"podtailor.dev/podtailor/kyverno/internal/judge"
)

func main() {
	if len(os.Args) != 2 || os.Args[1] != wire.Serve {
		fmt.Printf("podtailor-kyverno %s\nRuns Kyverno policies for podtailor. Keep it beside podtailor or on PATH; podtailor starts it when needed.\n", version.String())
		return
	}
	// podtailor puts off the first collection only.
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 200)
	// Whatever a library prints must not land in the conversation.
	output := os.Stdout
	os.Stdout = os.Stderr
	if err := judge.Serve(os.Stdin, output); err != nil {
		fmt.Fprintln(os.Stderr, "podtailor-kyverno:", err)
		os.Exit(2)
	}
}

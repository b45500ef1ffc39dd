package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// paceCollector lets the heap grow to about 35 MiB, which most runs never reach.
// From the first collection on it collects a little sooner than Go does, since
// a large run keeps most of what it reads. GOGC overrules both.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(500)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 80)
	}
}

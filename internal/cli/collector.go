package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// The sizes of memory at which the first collection comes. Most runs on one chart
// never reach the first, nor do most scans of a repository that the cache holds the second.
const (
	smallHeap = 48 << 20
	scanHeap  = 300 << 20
)

// paceCollector puts off the first collection. From then on it collects a little
// sooner than Go does, since a large run keeps most of what it reads. GOGC and
// GOMEMLIMIT overrule both.
func paceCollector(heap int64) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(heap)
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, 80)
}

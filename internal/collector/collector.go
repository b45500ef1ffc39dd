// Package collector paces the garbage collector for a program that runs briefly.
//
// Importing it sets the pace. It imports so little that Go starts it before the
// libraries of Kubernetes, whose own start would otherwise be collected three times.
package collector

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// The sizes of memory at which the first collection comes. Most checks of one chart
// never reach the first, and most scans of a repository in the cache never the second.
const (
	forChart = 52 << 20
	ForScan  = 300 << 20
)

func init() { Delay(forChart) }

// Delay puts off the next collection until the program takes some memory. From then on
// they come a little sooner than Go's, since a large run keeps most of what it reads.
// GOGC and GOMEMLIMIT overrule both.
func Delay(memory int64) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(memory)
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, 80)
}

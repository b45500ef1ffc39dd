package cli

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap grow to about 35 MiB, which most runs
// never reach. From the first collection on, the usual pace holds, so a large
// run peaks no higher.
func delayFirstCollection() {
	usual := debug.SetGCPercent(500)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

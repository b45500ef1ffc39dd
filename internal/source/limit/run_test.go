package limit

import (
	"errors"
	"io"
	"runtime"
	"testing"
	"text/template"
)

func TestMemoryIsBoundedWithoutTheWatchdog(t *testing.T) {
	for _, text := range []string{
		`{{ $l := list }}{{ range 40 }}{{ $l = append $l (repeat 9999999 "a") }}{{ end }}`,
		`{{ $s := repeat 9999999 "a" }}{{ $l := list }}{{ range 40 }}{{ $l = append $l (upper $s) }}{{ end }}`,
	} {
		runtime.GC()
		r, done := &run{ceiling: heapSize() + 64<<20}, make(chan struct{})
		parsed := template.Must(template.New("").Funcs(sprigFunctions()).Funcs(r.functions()).Parse(Guard(text)))
		go func() {
			// A render that must stop ends its goroutine.
			defer close(done)
			_ = parsed.Execute(io.Discard, nil)
		}()
		<-done
		if !errors.Is(r.err(), errMemory) {
			t.Errorf("%s: got %v", text, r.err())
		}
	}
}

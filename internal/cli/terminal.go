package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"podtailor.dev/podtailor/internal/report"
)

func isTerminal(w io.Writer) bool {
	if r, ok := w.(*recorder); ok {
		w = r.to
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColour(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }

// progress keeps one status line on a terminal while work goes on. Work that
// ends within its first tick shows nothing.
type progress struct {
	mu     sync.Mutex
	status string
	stop   func()
}

func startProgress(w io.Writer, status string) *progress {
	p := &progress{status: status, stop: func() {}}
	if !isTerminal(w) {
		return p
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(w, done) })
	p.stop = sync.OnceFunc(func() { close(done); drawing.Wait() })
	return p
}

func (p *progress) update(done, total int, what string) {
	p.say(fmt.Sprintf("%d of %d: %s", done, total, what))
}

func (p *progress) say(status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = strings.ReplaceAll(report.Printable(status), "\n", " ")
}

func (p *progress) draw(w io.Writer, done <-chan struct{}) {
	const erase = "\r\x1b[K"
	start, ticker := time.Now(), time.NewTicker(500*time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			_, _ = io.WriteString(w, erase)
			return
		case <-ticker.C:
			p.mu.Lock()
			_, _ = fmt.Fprintf(w, "%s%3.0fs  %.70s", erase, time.Since(start).Seconds(), p.status)
			p.mu.Unlock()
		}
	}
}

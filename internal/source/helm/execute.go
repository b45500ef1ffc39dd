package helm

import (
	"context"
	"fmt"
	"maps"
	"runtime/metrics"
	"slices"
	"sync/atomic"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

// The limits of one render. The largest public charts stay below a tenth of each.
const (
	MaxRenderTime = 30 * time.Second
	// MaxOutput bounds all output together, and any one text that a template makes.
	MaxOutput = 64 << 20
	// MaxSteps bounds the passes through loops and named templates.
	MaxSteps = 2_000_000
	// MaxMemory bounds how far the heap may grow during a render.
	MaxMemory = 512 << 20
)

var (
	errTime   = fmt.Errorf("rendering took longer than the limit of %s", MaxRenderTime)
	errOutput = fmt.Errorf("templates made more text than the limit of %d MiB", MaxOutput>>20)
	errSteps  = fmt.Errorf("templates looped more than the limit of %d times", MaxSteps)
	errMemory = fmt.Errorf("rendering needed more memory than the limit of %d MiB", MaxMemory>>20)
)

// run is one execution of a chart's templates. Helm cannot cancel one, so the
// functions that templates call fail once it is stopped.
type run struct {
	stopped atomic.Pointer[error]
	steps   int
	lookups map[string]bool
}

func (r *run) stop(cause error) error {
	r.stopped.CompareAndSwap(nil, &cause)
	return r.err()
}

func (r *run) err() error {
	if cause := r.stopped.Load(); cause != nil {
		return *cause
	}
	return nil
}

// execute runs Helm's engine within the limits. It also returns the kinds that
// templates looked up.
func execute(ctx context.Context, chart *chartv2.Chart, top common.Values) (map[string]string, []string, error) {
	r := &run{lookups: map[string]bool{}}
	var files map[string]string
	done := make(chan error, 1)
	go func() {
		var err error
		files, err = engine.Engine{CustomTemplateFuncs: r.functions()}.Render(chart, top)
		done <- err
	}()
	err := r.watch(ctx, done)
	if cause := r.err(); cause != nil {
		return nil, nil, cause
	}
	size := 0
	for _, text := range files {
		size += len(text)
	}
	if size > MaxOutput {
		return nil, nil, errOutput
	}
	return files, slices.Sorted(maps.Keys(r.lookups)), err
}

func (r *run) watch(ctx context.Context, done <-chan error) error {
	// The heap is shared with other work, whose garbage grows with its size.
	ceiling := 2*heapSize() + MaxMemory
	deadline, poll := time.After(MaxRenderTime), time.NewTicker(10*time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return r.stop(ctx.Err())
		case <-deadline:
			return r.stop(errTime)
		case <-poll.C:
			if heapSize() > ceiling {
				return r.stop(errMemory)
			}
		}
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

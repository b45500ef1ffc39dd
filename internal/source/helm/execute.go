package helm

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"

	"podtailor.dev/podtailor/internal/source/limit"
)

// execute runs Helm's engine within the limits. It fills in out, and the lookups
// there even after an error.
func (c *Chart) execute(ctx context.Context, major Major, chart *chartv2.Chart, top common.Values, out *output) error {
	var (
		files      map[string]string
		mu         sync.Mutex
		looked     = map[string]bool{}
		readsClock atomic.Bool
	)
	guarded := clone(chart, c.guard)
	err := limit.Run(ctx, func(functions template.FuncMap) error {
		seedRandom(functions)
		if major == Helm3 {
			withholdHelm4Functions(functions)
		}
		functions["now"] = func() time.Time {
			readsClock.Store(true)
			return time.Now()
		}
		functions["lookup"] = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
			if c.store.Lookup != nil {
				return c.store.Lookup(ctx, apiVersion, kind, namespace, name)
			}
			mu.Lock()
			defer mu.Unlock()
			looked[kind] = true
			return map[string]any{}, nil
		}
		var err error
		files, err = engine.Engine{CustomTemplateFuncs: functions}.Render(guarded, top)
		size := 0
		for _, text := range files {
			size += len(text)
		}
		if size > limit.MaxOutput {
			return limit.ErrOutput
		}
		return err
	})
	mu.Lock()
	defer mu.Unlock()
	if out.Lookups = slices.Sorted(maps.Keys(looked)); err == nil {
		out.Files, out.readsClock = files, readsClock.Load()
	}
	return err
}

func (c *Chart) guard(file *common.File) *common.File {
	guarded, _ := c.guarded.Get(file, func() (*common.File, error) {
		if text := limit.Guard(string(file.Data)); len(text) != len(file.Data) {
			return &common.File{Name: file.Name, Data: []byte(text)}, nil
		}
		return file, nil
	})
	return guarded
}

package helm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/limit"
)

type rendering struct {
	chart       *chartv2.Chart
	objects     []*manifest.Object
	assumptions []string
	readsClock  bool
}

// render takes the steps of `helm template`. Helm's install action is not used,
// since it changes the chart, lets a schema reach the network, and parses all
// output once more than we need. The output is looked up and kept in results, which
// is nil for experiments.
func (c *Chart) render(ctx context.Context, s Settings, values map[string]any, results *cache.Store) (*rendering, error) {
	if c.IsLibrary() {
		return nil, errors.New("library charts are not installable")
	}
	if err := chartutil.ValidateReleaseName(s.Name); err != nil {
		return nil, fmt.Errorf("release name %q: %w", s.Name, err)
	}
	chart, err := c.assemble(s.Major, values)
	if err != nil {
		return nil, err
	}
	return c.renderAssembled(ctx, chart, s, values, results)
}

func (c *Chart) renderAssembled(ctx context.Context, chart *chartv2.Chart, s Settings, values map[string]any, results *cache.Store) (*rendering, error) {
	seen, err := s.Major.coalesce(chart, values)
	if err != nil {
		return nil, err
	}
	var key *cache.Key
	if c.store.Lookup != nil {
		results = nil
	} else if results != nil {
		key = c.outputKey(chart, s, seen)
	}
	made := &output{}
	if !results.Get(key, made) {
		if made, err = c.run(ctx, chart, s, seen, values); errors.Is(err, limit.ErrExceeded) {
			c.store.client.Results().Spoil()
			c.store.passedLimit.Store(true)
		}
		if err != nil {
			return nil, err
		}
		if made.readsClock {
			results.Spoil()
		} else {
			results.Put(key, made)
		}
	}
	out := &rendering{chart: chart, assumptions: made.Assumptions, readsClock: made.readsClock}
	if lookups := made.Lookups; len(lookups) > 0 {
		out.assumptions = append(out.assumptions, fmt.Sprintf("chart %s looks up %s in the cluster; rendered as if it found none, unless --live --allow-lookup asks the cluster", c.Name(), strings.Join(lookups, ", ")))
	}
	out.objects, err = c.parse(made.Files)
	out.dropUnknownHooks()
	return out, err
}

// run gives the values that are seen to the chart's schemas and templates.
func (c *Chart) run(ctx context.Context, chart *chartv2.Chart, s Settings, seen, values map[string]any) (*output, error) {
	caps, err := capabilities(s)
	if err != nil {
		return nil, err
	}
	options := common.ReleaseOptions{Name: s.Name, Namespace: s.Namespace, Revision: 1, IsInstall: !s.IsUpgrade, IsUpgrade: s.IsUpgrade}
	top, err := util.ToRenderValuesWithSchemaValidation(&chartv2.Chart{Metadata: chart.Metadata}, nil, options, caps, true)
	if err != nil {
		return nil, err
	}
	top["Values"] = common.Values(seen)
	out := &output{}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Compiling a schema takes about as long as rendering, so the two go side by side.
	var validation errgroup.Group
	if !s.SkipSchema && hasSchema(chart) {
		// Templates may change the values that they are given.
		effective, _ := deepCopy(seen).(map[string]any)
		validation.Go(func() (err error) {
			if out.Assumptions, err = c.validate(chart, effective, values); err != nil {
				stop()
			}
			return err
		})
	}
	if err = checkKubeVersion(chart, caps); err == nil {
		err = c.execute(ctx, s.Major, chart, top, out)
	}
	if err = cmp.Or(validation.Wait(), lookupHint(err, out.Lookups)); err != nil {
		return nil, err
	}
	return out, nil
}

// parse reads rendered files in the order of their names.
func (c *Chart) parse(files map[string]string) ([]*manifest.Object, error) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	objects, failures := make([][]*manifest.Object, len(names)), make([]error, len(names))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		reading.Go(func() error {
			objects[i], failures[i] = c.read(name, files[name])
			return failures[i]
		})
	}
	if reading.Wait() != nil {
		return nil, cmp.Or(failures...)
	}
	return slices.Concat(objects...), nil
}

type documentKey struct {
	name string
	text [sha256.Size]byte
}

// read parses one file of output, named as Helm names it. Parsing costs more
// than rendering, and most files are the same from one render to the next.
func (c *Chart) read(name, text string) ([]*manifest.Object, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	key := documentKey{name, sha256.Sum256([]byte(text))}
	return c.documents.Get(key, func() ([]*manifest.Object, error) {
		origin := result.Origin{File: c.pathOf(name)}
		var objects []*manifest.Object
		// Unlike kubectl, Helm lets a document start on its separator's line.
		for document := range strings.SplitSeq("\n"+strings.TrimLeftFunc(text, unicode.IsSpace), "\n---") {
			read, err := manifest.ReadRendered(origin.File, []byte(strings.TrimLeftFunc(document, unicode.IsSpace)+"\n"))
			if err != nil {
				return nil, fmt.Errorf("YAML parse error on %s: in its output, %w", name, err)
			}
			for _, object := range read {
				objects = append(objects, object.Generated(origin))
			}
		}
		return objects, nil
	})
}

// pathOf turns Helm's name for a file, which starts with the chart's name, into
// the one that users are shown.
func (c *Chart) pathOf(name string) string { return c.Path(strings.TrimPrefix(name, c.Name()+"/")) }

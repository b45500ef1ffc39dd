// Package helm renders charts with Helm's own engine, as `helm template` does,
// and remembers where each value was given.
//
// A chart is loaded once and rendered many times. Templates get no network, no
// disk and, by default, no cluster: a lookup finds nothing, and a schema's reference
// to another document is left unchecked. Both are reported as assumptions.
package helm

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Store loads charts, each once. It is safe for concurrent use.
type Store struct {
	// Lookup, when set before the first render, answers templates' lookups. Its
	// results belong to the template, which may change them.
	Lookup func(ctx context.Context, apiVersion, kind, namespace, name string) (map[string]any, error)

	passedLimit atomic.Bool

	client   *fetch.Client
	standIns map[string]string
	local    memo.Map[localKey, *Chart]
	remote   memo.Map[fetch.Chart, *Chart]
	bare     memo.Map[*Chart, *Chart]
	stamped  memo.Map[versionKey, *Chart]
}

type localKey struct {
	path, root string
	revision   [sha256.Size]byte
}

// Chart is a loaded chart with what its renders have in common. It never
// changes, and is safe for concurrent use.
type Chart struct {
	// Dir is the chart's directory, or empty for a packed chart.
	Dir string

	loaded *chartv2.Chart
	store  *Store
	tree   tree.Tree

	guarded   memo.Map[*common.File, *common.File]
	digests   memo.Map[*common.File, [sha256.Size]byte]
	defined   memo.Map[*common.File, []string]
	schemas   memo.Map[string, *schema]
	defaults  memo.Map[string, defaults]
	documents memo.Map[documentKey, []*manifest.Object]
	renders   memo.Map[[sha256.Size]byte, *rendering]
	// comparisons hold what compareWithHelm3 found.
	comparisons memo.Map[*rendering, []result.Finding]
}

// NewStore returns a store that gets remote charts through client, but for those
// whose names standIns maps to local paths.
func NewStore(client *fetch.Client, standIns map[string]string) *Store {
	return &Store{client: client, standIns: standIns}
}

// PassedLimit reports whether a render was stopped. One that ran out of time or
// memory may succeed in another run.
func (s *Store) PassedLimit() bool { return s.passedLimit.Load() }

// HasStandIn reports whether Remote gives a local chart for this name.
func (s *Store) HasStandIn(name string) bool { return s.standIn(name) != "" }

// standIn takes a chart's name, path or URL.
func (s *Store) standIn(name string) string {
	name, _, _ = strings.Cut(path.Base(name), "@")
	return s.standIns[name]
}

// IsChart reports whether dir holds a chart.
func IsChart(t tree.Tree, dir string) bool { return t.Has(filepath.Join(dir, "Chart.yaml")) }

// Local loads the chart in a directory or an archive.
func (s *Store) Local(t tree.Tree, path string) (*Chart, error) {
	path = filepath.Clean(path)
	chart, err := s.local.Get(localKey{path, t.Root, t.Files.Revision(path)}, func() (*Chart, error) {
		// The first render needs these, and they take as long as a small chart does to load.
		go func() { _, _ = builtinVersions() }()
		t := t
		t.Files = t.Files.Shared()
		chart := &Chart{store: s, tree: t}
		info, err := t.Stat(path)
		switch {
		case err != nil:
		case info.IsDir():
			chart.Dir = path
			chart.loaded, err = loadDirectory(t, path)
		default:
			var data []byte
			if data, err = t.Read(path); err == nil {
				chart.loaded, err = loadArchive(data)
			}
		}
		return chart, err
	})
	if t.Files.Use(chart.tree.Files); err != nil {
		return nil, fmt.Errorf("load chart %q: %w", t.Name(path), err)
	}
	return chart, nil
}

// Remote loads a chart from its server, or from the cache, for the work that reads files.
func (s *Store) Remote(files *workspace.Files, ref fetch.Chart) (*Chart, error) {
	chart, err := s.remote.Get(ref, func() (*Chart, error) {
		if s.HasStandIn(ref.Name) && !ref.Direct {
			return s.Local(tree.Tree{Files: workspace.New(nil)}, s.standIn(ref.Name))
		}
		data, err := s.client.Archive(ref)
		if err != nil {
			return nil, err
		}
		loaded, err := loadArchive(data)
		if err != nil {
			return nil, fmt.Errorf("load %s: %w", ref, err)
		}
		return &Chart{loaded: loaded, store: s}, nil
	})
	if err != nil || !ref.Settled() {
		files.Note(workspace.Server, "")
	}
	return chart, err
}

// Stored takes the chart that Helm keeps with a release. Helm keeps no subcharts,
// so it renders without them.
func (s *Store) Stored(stored *chartv2.Chart) (*Chart, error) {
	if err := stored.Validate(); err != nil {
		return nil, fmt.Errorf("load stored chart: %w", err)
	}
	loaded := clone(stored, nil)
	loaded.Metadata.Dependencies = nil
	return &Chart{loaded: loaded, store: s}, nil
}

// Name is the name in Chart.yaml.
func (c *Chart) Name() string { return c.loaded.Name() }

// IsLibrary reports whether the chart only lends templates to others.
func (c *Chart) IsLibrary() bool { return c.loaded.Metadata.Type == "library" }

// File returns one of the chart's own files, by its name below the chart.
func (c *Chart) File(name string) ([]byte, bool) { return rawFile(c.loaded, name) }

// FileNames lists the chart's own files, in lexical order.
func (c *Chart) FileNames() []string {
	var names []string
	for _, file := range c.loaded.Raw {
		names = append(names, file.Name)
	}
	slices.Sort(names)
	return names
}

// WithoutDefaults returns the chart as it would be with an empty values.yaml.
func (c *Chart) WithoutDefaults() *Chart {
	bare, _ := c.store.bare.Get(c, func() (*Chart, error) {
		loaded := clone(c.loaded, nil)
		loaded.Values = map[string]any{}
		return &Chart{Dir: c.Dir, loaded: loaded, store: c.store, tree: c.tree}, nil
	})
	return bare
}

// Path is how users are shown one of the chart's own files.
func (c *Chart) Path(name string) string {
	if c.Dir == "" {
		return c.Name() + "/" + name
	}
	return c.tree.Name(filepath.Join(c.Dir, name))
}

func rawFile(chart *chartv2.Chart, name string) ([]byte, bool) {
	for _, file := range chart.Raw {
		if file.Name == name {
			return file.Data, true
		}
	}
	return nil, false
}

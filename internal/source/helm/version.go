package helm

import "strings"

type versionKey struct {
	chart    *Chart
	metadata string
}

// WithBuildMetadata returns the chart with another part after the + in its version.
func (c *Chart) WithBuildMetadata(metadata string) *Chart {
	stamped, _ := c.store.stamped.Get(versionKey{c, metadata}, func() (*Chart, error) {
		loaded := clone(c.loaded, nil)
		version, _, _ := strings.Cut(loaded.Metadata.Version, "+")
		loaded.Metadata.Version = version + "+" + metadata
		return &Chart{Dir: c.Dir, loaded: loaded, store: c.store, tree: c.tree}, nil
	})
	return stamped
}

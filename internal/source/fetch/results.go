package fetch

import (
	"fmt"
	"os"
	"path/filepath"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/workspace"
)

const resultsDir = "results"

// OpenResults returns the store of rendered apps and reports beside the downloads,
// or nil if there is no cache directory.
func (o Options) OpenResults() *cache.Store {
	dir, err := o.cacheRoot()
	if err != nil {
		return nil
	}
	return cache.Open(filepath.Join(workspace.Real(dir), resultsDir))
}

// Results is the store that the client was given, which may be nil.
func (c *Client) Results() *cache.Store {
	if c == nil {
		return nil
	}
	return c.options.Results
}

// AddDownloads adds to a key what the cache can answer for a server, and where Helm's
// repositories are. A repository's files never change once a revision leads to them.
func (o Options) AddDownloads(key *cache.Key) {
	repositories, _ := os.ReadFile(New(o).settings.RepositoryConfig)
	key.AddBytes(repositories)
	root, _ := o.cacheRoot()
	kinds, _ := os.ReadDir(root)
	for _, kind := range kinds {
		if kind.Name() == resultsDir || kind.Name() == "repositories" {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(root, kind.Name()))
		for _, entry := range entries {
			// A range's file is replaced when it resolves to another version.
			if info, err := entry.Info(); err == nil && kind.Name() != "revisions" {
				key.Add(kind.Name(), entry.Name(), fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
			} else {
				commit, _ := os.ReadFile(filepath.Join(root, kind.Name(), entry.Name()))
				key.Add(kind.Name(), entry.Name(), string(commit))
			}
		}
	}
}

package fetch

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/repo/v1"
)

// locate finds a chart in its repository's index, which is read once a run.
func (c *Client) locate(chart Chart, access repo.Entry) (entry *repo.ChartVersion, location string, err error) {
	index, err := c.indexes.Get(access, func() (*repo.IndexFile, error) { return c.index(access, c.getters(chart)) })
	if err != nil {
		return nil, "", fmt.Errorf("the repository cannot be reached or has no index: %w", err)
	}
	if entry, err = index.Get(chart.Name, chart.Version); err != nil || len(entry.URLs) == 0 {
		return nil, "", errors.New("the repository has no such chart or version")
	}
	location, err = repo.ResolveReferenceURL(chart.Repo, entry.URLs[0])
	return entry, location, err
}

func (c *Client) index(access repo.Entry, getters getter.Providers) (*repo.IndexFile, error) {
	location, err := repo.ResolveReferenceURL(access.URL, "index.yaml")
	if err != nil {
		return nil, err
	}
	data, err := c.get(location, access, getters)
	if err != nil {
		return nil, err
	}
	// Helm reads an index only from a file.
	dir, err := os.MkdirTemp("", "podtailor-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "index.yaml")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return nil, err
	}
	index, err := repo.LoadIndexFile(path)
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), path, location))
	}
	return index, nil
}

func sameServer(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Scheme == second.Scheme && first.Host == second.Host
}

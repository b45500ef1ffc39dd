package fetch

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/downloader"
	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/registry"
	"helm.sh/helm/v4/pkg/repo/v1"
)

// Chart names a chart on a server.
type Chart struct {
	// Repo is the URL of a chart repository or of a registry's directory. When
	// it is empty, Name is a whole URL or REPO/CHART as helm takes them.
	Repo, Name string
	// Version is exact, a range, or empty for the newest.
	Version string
	// TagFilter is a regular expression that a registry's tags must match to be in
	// the range, and Layer the media type to take from an artifact.
	TagFilter, Layer string
	PlainHTTP        bool
	// Direct marks a chart that the command line names. Only such a chart gets
	// the credentials given there, and may start a downloader plugin.
	Direct bool
}

// String names the chart in messages.
func (c Chart) String() string {
	text := fmt.Sprintf("chart %q", c.Name)
	if c.Version != "" {
		text += " " + c.Version
	}
	if c.Repo != "" {
		text += " from " + c.Repo
	}
	return Redact(text)
}

// isTag reports whether the version is a registry's tag such as "latest".
func (c Chart) isTag() bool { return c.Version != "" && !isRange(c.Version) }

// pinned reports whether the cache can answer for the server.
func (c Chart) pinned() bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(c.Version, "v"))
	return err == nil || strings.Contains(c.Name+"@"+c.Version, "@sha256:")
}

// Settled reports whether a chart that was fetched is the same in every run.
func (c Chart) Settled() bool { return c.pinned() && (c.Repo != "" || strings.Contains(c.Name, "://")) }

// Archive returns a chart's packed form. An exact version is fetched only once
// for all runs; offline, a range means the version that it last meant.
func (c *Client) Archive(chart Chart) ([]byte, error) {
	return c.archives.Get(chart, func() ([]byte, error) {
		ref, err := c.withRepositoryURL(chart)
		var data []byte
		if err == nil {
			data, err = c.cached("charts", ref, checkArchive, func() ([]byte, error) { return c.download(ref) })
		}
		if err != nil {
			return nil, newError(chart.String(), cmp.Or(ref.Repo, ref.Name), err)
		}
		return data, nil
	})
}

// withRepositoryURL looks up the REPO of REPO/CHART among Helm's repositories.
func (c *Client) withRepositoryURL(chart Chart) (Chart, error) {
	if alias, name, ok := strings.Cut(chart.Name, "/"); ok && chart.Repo == "" && !strings.HasSuffix(alias, ":") {
		entry := c.configured(func(e *repo.Entry) bool { return e.Name == alias })
		if entry == nil {
			return chart, fmt.Errorf("helm knows no repository %q; add it with: helm repo add %s URL", alias, alias)
		}
		chart.Repo, chart.Name = entry.URL, name
	}
	return chart, nil
}

func (c *Client) download(chart Chart) ([]byte, error) {
	access := c.access(chart)
	switch {
	case registry.IsOCI(chart.Repo):
		return c.pull(chart, strings.TrimSuffix(chart.Repo, "/")+"/"+chart.Name, access)
	case chart.Repo == "":
		return c.pull(chart, chart.Name, access)
	}
	entry, location, err := c.locate(chart, access)
	if err != nil {
		return nil, err
	}
	if !access.PassCredentialsAll && !sameServer(chart.Repo, location) {
		access.Username, access.Password = "", ""
	}
	// The index has settled what a range means.
	chart.Version = entry.Version
	sum, err := hex.DecodeString(strings.TrimPrefix(entry.Digest, "sha256:"))
	// An index need not give a digest, and a registry's client checks its own.
	if err != nil || len(sum) != sha256.Size || registry.IsOCI(location) {
		return c.pull(chart, location, access)
	}
	digest := [sha256.Size]byte(sum)
	if data, ok := c.heldByHelm(digest); ok {
		return data, nil
	}
	data, err := c.pull(chart, location, access)
	if err == nil && sha256.Sum256(data) != digest {
		return nil, errors.New("the download does not match its digest in the repository's index")
	}
	return data, err
}

func (c *Client) pull(chart Chart, location string, access repo.Entry) ([]byte, error) {
	if !registry.IsOCI(location) {
		access.URL = location
		return c.get(location, access, c.getters(chart), getter.WithAcceptHeader("application/gzip,application/octet-stream"))
	}
	return c.transfer(access, func(t *http.Transport) ([]byte, error) {
		client, err := c.registry(access, chart.PlainHTTP || c.options.PlainHTTP, t)
		if err != nil {
			return nil, err
		}
		return client.chart(location, chart)
	})
}

// heldByHelm returns the archive with this digest from Helm's own cache.
func (c *Client) heldByHelm(digest [sha256.Size]byte) ([]byte, bool) {
	path, err := (&downloader.DiskCache{Root: c.settings.ContentCache}).Get(digest, downloader.CacheChart)
	if err != nil {
		return nil, false
	}
	data, err := os.ReadFile(path)
	return data, err == nil && sha256.Sum256(data) == digest
}

package fetch

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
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

// Archive returns a chart's packed form. An exact version is fetched only once
// for all runs; offline, a range means the version that it last meant.
func (c *Client) Archive(chart Chart) ([]byte, error) {
	return c.archives.Get(chart, func() ([]byte, error) {
		data, err := c.archive(chart)
		if err != nil {
			return nil, failure{chart.String(), err}
		}
		return data, nil
	})
}

func (c *Client) archive(chart Chart) ([]byte, error) {
	if alias, name, ok := strings.Cut(chart.Name, "/"); ok && chart.Repo == "" && !strings.HasSuffix(alias, ":") {
		entry := c.configured(func(e *repo.Entry) bool { return e.Name == alias })
		if entry == nil {
			return nil, fmt.Errorf("helm knows no repository %q; add it with: helm repo add %s URL", alias, alias)
		}
		chart.Repo, chart.Name = entry.URL, name
	}
	return c.cached("charts", chart, func() ([]byte, error) { return c.download(chart) })
}

func (c *Client) cached(kind string, ref Chart, download func() ([]byte, error)) ([]byte, error) {
	key := []string{strings.TrimSuffix(ref.Repo, "/"), ref.Name, ref.Version}
	if ref.TagFilter != "" {
		key = append(key, ref.TagFilter)
	}
	if ref.Layer != "" && kind == "artifacts" {
		key = append(key, "", ref.Layer)
	}
	path, err := c.cachePath(kind, key...)
	if err != nil {
		return nil, err
	}
	if ref.pinned() || c.options.Offline {
		if data, err := os.ReadFile(path); err == nil {
			return data, nil
		}
	}
	if c.options.Offline {
		return nil, ErrOffline
	}
	data, err := download()
	if err != nil {
		return nil, err
	}
	return data, store(path, data)
}

// download goes through Helm's downloader and its content cache.
func (c *Client) download(chart Chart) ([]byte, error) {
	access, location, digest := c.access(chart), chart.Name, ""
	switch {
	case registry.IsOCI(chart.Repo):
		location = strings.TrimSuffix(chart.Repo, "/") + "/" + chart.Name
	case chart.Repo != "":
		var err error
		if location, digest, err = c.locate(chart, access); err != nil {
			return nil, err
		}
		if !access.PassCredentialsAll && !sameServer(chart.Repo, location) {
			access.Username, access.Password = "", ""
		}
	}
	if data, ok := c.heldByHelm(digest); ok {
		return data, nil
	}
	return c.transfer(access, func(t *http.Transport) ([]byte, error) { return c.pull(chart, location, access, t) })
}

func (c *Client) pull(chart Chart, location string, access repo.Entry, t *http.Transport) ([]byte, error) {
	plainHTTP := chart.PlainHTTP || c.options.PlainHTTP
	dl := downloader.ChartDownloader{
		Out: io.Discard, Getters: c.getters(chart), Options: append(getterOptions(access, t), getter.WithPlainHTTP(plainHTTP)),
		ContentCache: c.settings.ContentCache,
	}
	if registry.IsOCI(location) {
		client, err := c.registry(access, plainHTTP, t)
		if err != nil {
			return nil, err
		}
		// The downloader takes only what Helm's command line does.
		if !chart.Direct || chart.isTag() {
			return client.chart(location, chart)
		}
		dl.RegistryClient, dl.Options = client.Client, append(dl.Options, getter.WithRegistryClient(client.Client))
	}
	path, _, err := dl.DownloadToCache(location, chart.Version)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err == nil && !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		err = errors.New("the server sent no chart archive")
	}
	return data, err
}

// heldByHelm returns the archive with this digest from Helm's own cache.
func (c *Client) heldByHelm(digest string) ([]byte, bool) {
	var sum []byte
	if _, err := fmt.Sscanf(digest, "%x", &sum); err != nil || len(sum) != sha256.Size {
		return nil, false
	}
	path, err := (&downloader.DiskCache{Root: c.settings.ContentCache}).Get([sha256.Size]byte(sum), downloader.CacheChart)
	if err != nil {
		return nil, false
	}
	data, err := os.ReadFile(path)
	return data, err == nil
}

// Package fetch gets charts and Git repositories from their servers, with the
// user's own Helm and Git credentials, and keeps them in a cache. Each is asked
// for once a run. It imports only leaf packages.
package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/repo/v1"

	"podtailor.dev/podtailor/internal/memo"
)

// layout is the version of the cache's format.
const layout = "v1"

// ErrOffline is the cause given for what only the network has.
var ErrOffline = errors.New("it is not in the cache, and --offline is set")

// Options say how servers are reached. Most are Helm's flags of the same names.
type Options struct {
	// Offline allows only what the cache holds.
	Offline bool
	// CacheDir defaults to podtailor in the user's cache directory.
	CacheDir string

	// These are sent only for what the command line names.
	Username, Password, CertFile, KeyFile string
	PassCredentials                       bool

	CAFile                           string
	InsecureSkipTLSVerify, PlainHTTP bool
	RegistryConfig, RepositoryConfig string
}

// Client fetches. It is safe for concurrent use.
type Client struct {
	options  Options
	settings *cli.EnvSettings
	timeout  time.Duration

	archives  memo.Map[Chart, []byte]
	indexes   memo.Map[repo.Entry, *repo.IndexFile]
	artifacts memo.Map[Chart, string]
	checkouts memo.Map[[3]string, string]
	files     memo.Map[string, []byte]
}

// New returns a client. Helm's environment variables apply as they do to helm.
func New(o Options) *Client {
	settings := cli.New()
	for setting, flag := range map[*string]string{
		&settings.RegistryConfig:   o.RegistryConfig,
		&settings.RepositoryConfig: o.RepositoryConfig,
	} {
		if flag != "" {
			*setting = flag
		}
	}
	return &Client{options: o, settings: settings, timeout: Timeout}
}

// cachePath is where the thing with this key is kept. Its directory exists.
func (c *Client) cachePath(kind string, key ...string) (string, error) {
	dir := c.options.CacheDir
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("find a cache directory (name one with --cache-dir): %w", err)
		}
		dir = filepath.Join(base, "podtailor")
	}
	dir = filepath.Join(dir, layout, kind)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", key))
	return filepath.Join(dir, hex.EncodeToString(sum[:16])), os.MkdirAll(dir, 0o700)
}

// store writes a file so that another process never sees a part of it.
func store(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

var userInfo = regexp.MustCompile(`(https?|oci)://[^/@\s]+@`)

// Redact removes the credentials from every URL in text.
func Redact(text string) string { return userInfo.ReplaceAllString(text, "$1://") }

// failure names what could not be fetched. Servers' errors repeat the URL, so
// the whole message is redacted.
type failure struct {
	what  string
	cause error
}

func (f failure) Error() string { return Redact("fetch " + f.what + ": " + f.cause.Error()) }
func (f failure) Unwrap() error { return f.cause }

// Package fetch gets charts and Git repositories from their servers, with the
// user's own Helm and Git credentials, and keeps them in a cache. Each is asked
// for once a run.
package fetch

import (
	"time"

	"helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/repo/v1"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/memo"
)

// Options say how servers are reached. Most are Helm's flags of the same names.
type Options struct {
	// Offline allows only what the cache holds.
	Offline bool
	// CacheDir defaults to podtailor in the user's cache directory.
	CacheDir string
	// Results, unless nil, keeps what is rendered from one run to the next.
	Results *cache.Store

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

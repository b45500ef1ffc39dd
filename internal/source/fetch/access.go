package fetch

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/repo/v1"
)

// Knows reports whether `helm repo add` has given a repository this name.
func (c *Client) Knows(alias string) bool {
	return c.configured(func(e *repo.Entry) bool { return e.Name == alias }) != nil
}

// configured finds one of the repositories that `helm repo add` recorded.
func (c *Client) configured(match func(*repo.Entry) bool) *repo.Entry {
	file, err := repo.LoadFile(c.settings.RepositoryConfig)
	if err != nil {
		return nil
	}
	if i := slices.IndexFunc(file.Repositories, func(e *repo.Entry) bool { return e != nil && match(e) }); i >= 0 {
		return file.Repositories[i]
	}
	return nil
}

// access gathers the credentials for a chart's server: Helm's, then the flags'.
func (c *Client) access(chart Chart) repo.Entry {
	access, o := repo.Entry{URL: chart.Repo}, c.options
	if known := c.configured(func(e *repo.Entry) bool {
		return strings.TrimSuffix(e.URL, "/") == strings.TrimSuffix(chart.Repo, "/")
	}); known != nil {
		access = *known
	}
	access.CAFile = cmp.Or(o.CAFile, access.CAFile)
	access.InsecureSkipTLSVerify = access.InsecureSkipTLSVerify || o.InsecureSkipTLSVerify
	if chart.Direct {
		access.Username, access.Password = cmp.Or(o.Username, access.Username), cmp.Or(o.Password, access.Password)
		access.CertFile, access.KeyFile = cmp.Or(o.CertFile, access.CertFile), cmp.Or(o.KeyFile, access.KeyFile)
		access.PassCredentialsAll = access.PassCredentialsAll || o.PassCredentials
	}
	return access
}

// getters leaves out downloader plugins unless the user chose the server, since
// they are programs.
func (c *Client) getters(chart Chart) getter.Providers {
	if chart.Direct || c.configured(func(e *repo.Entry) bool { return e.URL == chart.Repo }) != nil {
		return getter.All(c.settings)
	}
	return getter.Getters()
}

func getterOptions(access repo.Entry, t *http.Transport) []getter.Option {
	return []getter.Option{
		getter.WithTransport(t),
		getter.WithBasicAuth(access.Username, access.Password),
		getter.WithPassCredentialsAll(access.PassCredentialsAll),
		getter.WithTLSClientConfig(access.CertFile, access.KeyFile, access.CAFile),
		getter.WithInsecureSkipVerifyTLS(access.InsecureSkipTLSVerify),
	}
}

package fetch

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/repo/v1"
)

// IsURL reports whether File can fetch the location.
func IsURL(location string) bool {
	return strings.HasPrefix(location, "https://") || strings.HasPrefix(location, "http://")
}

// File returns what is at a URL, such as a values file.
func (c *Client) File(location string) ([]byte, error) {
	return c.files.Get(location, func() ([]byte, error) {
		anyContent := func([]byte) error { return nil }
		data, err := c.cached("files", Chart{Name: location}, anyContent, func() ([]byte, error) {
			return c.get(location, c.access(Chart{}), getter.Getters())
		})
		if err != nil {
			return nil, newError(location, location, err)
		}
		return data, nil
	})
}

// get fetches one file. The credentials go only to the server at access.URL.
func (c *Client) get(location string, access repo.Entry, getters getter.Providers, options ...getter.Option) ([]byte, error) {
	scheme, _, _ := strings.Cut(location, "://")
	client, err := getters.ByScheme(scheme)
	if err != nil {
		return nil, err
	}
	return c.transfer(access, func(t *http.Transport) ([]byte, error) {
		body, err := client.Get(location, slices.Concat(getterOptions(access, t), options, []getter.Option{getter.WithURL(cmp.Or(access.URL, location))})...)
		if err != nil {
			return nil, err
		}
		return body.Bytes(), nil
	})
}

package fetch

import (
	"strings"

	"helm.sh/helm/v4/pkg/getter"
)

// IsURL reports whether File can fetch the location.
func IsURL(location string) bool {
	return strings.HasPrefix(location, "https://") || strings.HasPrefix(location, "http://")
}

// File returns what is at a URL, such as a values file.
func (c *Client) File(location string) ([]byte, error) {
	return c.files.Get(location, func() ([]byte, error) {
		data, err := c.cached("files", Chart{Name: location}, func() ([]byte, error) { return c.get(location) })
		if err != nil {
			return nil, failure{location, err}
		}
		return data, nil
	})
}

func (c *Client) get(location string) ([]byte, error) {
	client, err := getter.NewHTTPGetter(append(getterOptions(c.access(Chart{})), getter.WithURL(location), getter.WithTimeout(Timeout))...)
	if err != nil {
		return nil, err
	}
	body, err := client.Get(location)
	if err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

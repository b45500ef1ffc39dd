package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"helm.sh/helm/v4/pkg/registry"
)

// MaxArtifactSize bounds what one OCI artifact unpacks to.
const MaxArtifactSize = 256 << 20

// Artifact returns a directory with the files of an OCI artifact, such as `flux
// push artifact` makes. The reference is spelled like that of a chart.
func (c *Client) Artifact(ref Chart) (string, error) {
	return c.checkouts.Get([2]string{ref.Name, ref.Version}, func() (string, error) {
		dir, err := c.artifact(ref)
		if err != nil {
			return "", failure{"artifact " + ref.Name, err}
		}
		return dir, nil
	})
}

func (c *Client) artifact(ref Chart) (string, error) {
	data, err := c.cached("artifacts", ref, func() ([]byte, error) { return c.pullLayer(ref) })
	if err != nil {
		return "", err
	}
	dir, err := c.cachePath("repositories", string(data))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	return dir, fill(dir, func(partial string) error { return unpack(partial, data) })
}

func (c *Client) pullLayer(ref Chart) ([]byte, error) {
	client, err := c.registry(c.access(ref), ref.PlainHTTP || c.options.PlainHTTP)
	if err != nil {
		return nil, err
	}
	location, err := url.Parse(ref.Name)
	switch {
	case err != nil:
	case ref.isTag():
		location.Path += ":" + ref.Version
	default:
		_, location, err = client.ValidateReference(ref.Name, ref.Version, location)
	}
	if err != nil {
		return nil, err
	}
	pulled, err := client.Generic().PullGeneric(strings.TrimPrefix(location.String(), "oci://"), registry.GenericPullOptions{})
	if err != nil {
		return nil, err
	}
	for _, layer := range pulled.Descriptors {
		if strings.HasSuffix(layer.MediaType, "gzip") {
			return client.Generic().GetDescriptorData(pulled.MemoryStore, layer)
		}
	}
	return nil, errors.New("it has no layer of packed files")
}

// unpack writes an archive's regular files, and nothing outside dir.
func unpack(dir string, data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: unzipped, N: MaxArtifactSize}
	for entries := tar.NewReader(limited); ; {
		header, err := entries.Next()
		var content []byte
		if err == nil {
			content, err = io.ReadAll(entries)
		}
		switch {
		case limited.N == 0:
			return fmt.Errorf("it unpacks to more than the limit of %d MiB", MaxArtifactSize>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag != tar.TypeReg:
			continue
		case !filepath.IsLocal(header.Name):
			return fmt.Errorf("its file %q lies outside it", header.Name)
		}
		path := filepath.Join(dir, header.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
}

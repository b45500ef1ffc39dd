package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
)

// MaxArtifactSize bounds what one OCI artifact unpacks to.
const MaxArtifactSize = 256 << 20

var errUnpacked = fmt.Errorf("it unpacks to more than the limit of %d MiB", MaxArtifactSize>>20)

// Artifact returns a directory with the files of an OCI artifact, such as `flux
// push artifact` makes. The reference is spelled like that of a chart.
func (c *Client) Artifact(ref Chart) (string, error) {
	return c.artifacts.Get(ref, func() (string, error) {
		dir, err := c.artifact(ref)
		if err != nil {
			return "", newError("artifact "+ref.Name, ref.Name, err)
		}
		return dir, nil
	})
}

func (c *Client) artifact(ref Chart) (string, error) {
	data, err := c.cached("artifacts", ref, checkArchive, func() ([]byte, error) { return c.pullLayer(ref) })
	if err != nil {
		return "", err
	}
	dir, err := c.cachePath("repositories", fmt.Sprintf("%x", sha256.Sum256(data)))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	return dir, fill(dir, func(partial string) error { return unpack(partial, data) })
}

func (c *Client) pullLayer(ref Chart) ([]byte, error) {
	access := c.access(ref)
	return c.transfer(access, func(t *http.Transport) ([]byte, error) {
		client, err := c.registry(access, ref.PlainHTTP || c.options.PlainHTTP, t)
		if err != nil {
			return nil, err
		}
		return client.layer(ref)
	})
}

// unpack writes an archive's regular files, and nothing outside dir.
func unpack(dir string, data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: unzipped, N: MaxArtifactSize}
	err = extract(dir, tar.NewReader(limited))
	if limited.N == 0 {
		return errUnpacked
	}
	return err
}

func extract(dir string, entries *tar.Reader) error {
	for size := int64(0); ; {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag != tar.TypeReg:
			continue
		case !filepath.IsLocal(header.Name):
			return fmt.Errorf("its file %q lies outside it", header.Name)
		case header.Size > MaxArtifactSize-size:
			// A sparse file is larger than what is read of the archive.
			return errUnpacked
		}
		size += header.Size
		path := filepath.Join(dir, header.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, entries)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
}

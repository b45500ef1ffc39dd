package fetch

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// layout is the version of the cache's format.
const layout = "v1"

var errDamagedOffline = errors.New("its copy in the cache is damaged, and --offline is set")

// cached returns what download gives, from the cache if that can answer for the
// server. Only what passes check is put into the cache or taken from it.
func (c *Client) cached(kind string, ref Chart, check func([]byte) error, download func() ([]byte, error)) ([]byte, error) {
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
		data, err := os.ReadFile(path)
		switch {
		case err == nil && check(data) == nil:
			return data, nil
		case err == nil && c.options.Offline:
			return nil, errDamagedOffline
		case c.options.Offline:
			return nil, ErrOffline
		}
	}
	c.Results().Spoil()
	data, err := download()
	if err == nil {
		err = check(data)
	}
	if err != nil {
		return nil, err
	}
	return data, store(path, data)
}

// checkArchive holds a compressed file to the checksum at its end. One that is
// past the limit of size is left for its reader to refuse.
func checkArchive(data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return errors.New("the server sent no archive")
	}
	// Readers of archives ignore what follows the end.
	unzipped.Multistream(false)
	if _, err := io.Copy(io.Discard, io.LimitReader(unzipped, MaxArtifactSize)); err != nil {
		return fmt.Errorf("the server sent a damaged archive: %w", err)
	}
	return nil
}

func (o Options) cacheRoot() (string, error) {
	if o.CacheDir != "" {
		return filepath.Join(o.CacheDir, layout), nil
	}
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a cache directory (name one with --cache-dir): %w", err)
	}
	return filepath.Join(base, "podtailor", layout), nil
}

// cachePath is where the thing with this key is kept. Its directory exists.
func (c *Client) cachePath(kind string, key ...string) (string, error) {
	root, err := c.options.cacheRoot()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, kind)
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

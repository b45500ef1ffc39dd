package source

import (
	"bytes"
	"errors"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
)

// Env is what all routes share, from one load to the next. It is safe for
// concurrent use.
type Env struct {
	Client *fetch.Client
	Charts *helm.Store
	// Namespace is for what names none, and the versions are what charts see.
	Namespace   string
	KubeVersion string
	APIVersions []string
	// HelmVersion is zero unless the user states it.
	HelmVersion helm.Major
	// ServerSide says that the user applies what no controller does on the server's side.
	ServerSide bool
	// Checkouts maps the URLs of Git repositories to directories that stand in.
	Checkouts map[string]string

	parsed       memo.Map[fileKey, []*manifest.Object]
	fingerprints memo.Map[*manifest.Object, string]
	remotes      memo.Map[string, []string]
	// These go by the root of a work tree and a branch.
	branches memo.Map[[2]string, bool]
	commits  memo.Map[[2]string, string]
}

// fileKey tells contents apart by address, since the workspace reads a file once
// and never changes an edit.
type fileKey struct {
	name  string
	first *byte
}

// Objects is the tree's Objects, parsed once for each content.
func (e *Env) Objects(t tree.Tree, path string) ([]*manifest.Object, error) {
	data, err := t.Read(path)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	return e.parsed.Get(fileKey{t.Name(path), &data[0]}, func() ([]*manifest.Object, error) {
		key := cache.NewKey("parsed").Add(t.Name(path))
		key.AddBytes(data)
		return cache.Once(e.Client.Results(), key, func() ([]*manifest.Object, error) { return t.Objects(path) })
	})
}

// MeantAsManifest reports whether a file that gave this error, and was only met
// in a directory, is a broken manifest rather than a file of another kind.
func MeantAsManifest(data []byte, err error) bool {
	text, _ := manifest.Text(data)
	return !errors.Is(err, manifest.ErrNotManifest) && (bytes.Contains(text, []byte("apiVersion")) || bytes.Contains(text, []byte("kind:")))
}

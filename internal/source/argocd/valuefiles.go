package argocd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/tree"
)

// valueFile is a file in a repository, at a URL, or else in a fetched chart.
type valueFile struct {
	tree tree.Tree
	path string
}

func (f valueFile) inTree() bool { return f.tree.Root != "" }

// addValueFiles keeps Argo CD's order: a file counts once, and where it is named
// rather than where a pattern matches it.
func (c *chartSource) addValueFiles(ctx context.Context) error {
	var files []valueFile
	for i, entry := range c.ValueFiles {
		file, err := c.resolve(ctx, entry)
		if err != nil {
			return source.At(c.at.Key("valueFiles").Index(i), err)
		}
		files = append(files, file)
	}
	seen := map[valueFile]bool{}
	for i, entry := range files {
		matches, err := c.matches(entry)
		for _, file := range matches {
			if err == nil && !seen[file] && (file == entry || !slices.Contains(files, file)) {
				seen[file], err = true, c.addValueFile(file)
			}
		}
		if err != nil && (!c.IgnoreMissingValueFiles || !errors.Is(err, fs.ErrNotExist)) {
			return source.At(c.at.Key("valueFiles").Index(i), fmt.Errorf("value file %q: %w", fetch.Redact(c.ValueFiles[i]), err))
		}
	}
	return nil
}

func (c *chartSource) addValueFile(file valueFile) error {
	data, err := c.read(file)
	if err != nil {
		return err
	}
	name := fetch.Redact(file.path)
	switch {
	case file.inTree():
		name = file.tree.Name(file.path)
	case !fetch.IsURL(name):
		name = c.chart.Path(name)
	}
	layer := source.FileLayer(name, data)
	// A chart's own values.yaml serves every app that uses the chart.
	if !file.inTree() || name == c.chart.Path("values.yaml") {
		layer.Write = nil
	}
	c.files = append(c.files, layer)
	return c.values.MergeFile(name, data)
}

// noteValueFiles adds to what a failed app reads all the values files that it
// names, so that fix knows whom an edit to one of them would reach.
func (a *application) noteValueFiles(ctx context.Context, s *appSource, app *source.App) {
	if s.Helm == nil {
		return
	}
	c := &chartSource{application: a, from: s, app: &source.App{}}
	for _, entry := range s.Helm.ValueFiles {
		if file, err := c.resolve(ctx, entry); err == nil && file.inTree() {
			matches, _ := c.matches(file)
			for _, match := range matches {
				app.Reads = append(app.Reads, match.path)
			}
		}
	}
}

// resolve finds the file that an entry of valueFiles or fileParameters names.
func (c *chartSource) resolve(ctx context.Context, entry string) (valueFile, error) {
	first, rest, _ := strings.Cut(entry, "/")
	for _, s := range c.sources {
		if s.Ref == "" || first != "$"+s.Ref {
			continue
		}
		rest = c.expand(c.from, rest)
		// The first directory tells the repository even when the file is missing.
		needs, _, _ := strings.Cut(path.Clean(rest), "/")
		t, err := c.repository(ctx, s, needs, c.app)
		if err != nil {
			return valueFile{}, source.At(s.at.Key("repoURL"), fmt.Errorf("value file %q: %w", entry, err))
		}
		return valueFile{t, filepath.Join(t.Root, rest)}, nil
	}
	if strings.HasPrefix(first, "$") && rest != "" && c.expand(c.from, first) == "" {
		return valueFile{}, fmt.Errorf("value file %q: no source has the ref %q", entry, first[1:])
	}
	entry, t := c.expand(c.from, entry), c.from.tree
	switch {
	case fetch.IsURL(entry):
		return valueFile{path: entry}, nil
	case strings.HasPrefix(entry, "file://"):
		return valueFile{}, fmt.Errorf("value file %q: %w", entry, tree.ErrOutside)
	case strings.Contains(entry, "://"):
		return valueFile{}, source.Undecided("its value file %q needs a Helm plugin", fetch.Redact(entry))
	case t.Root == "":
		return valueFile{path: path.Clean(strings.TrimPrefix(entry, "/"))}, nil
	case strings.HasPrefix(entry, "/"):
		return valueFile{t, filepath.Join(t.Root, entry)}, nil
	}
	return valueFile{t, filepath.Join(c.from.dir, entry)}, nil
}

func (c *chartSource) read(file valueFile) ([]byte, error) {
	switch {
	case file.inTree():
		c.app.Reads = append(c.app.Reads, file.path)
		return file.tree.Read(file.path)
	case fetch.IsURL(file.path):
		return c.Env.Download(c.Home.Files, file.path)
	case !filepath.IsLocal(file.path):
		return nil, tree.ErrOutside
	}
	if data, ok := c.chart.File(file.path); ok {
		return data, nil
	}
	return nil, fmt.Errorf("in chart %q: %w", c.chart.Name(), fs.ErrNotExist)
}

// matches expands a pattern. Anything else matches itself.
func (c *chartSource) matches(entry valueFile) ([]valueFile, error) {
	if !strings.ContainsAny(entry.path, "*?[") || fetch.IsURL(entry.path) {
		return []valueFile{entry}, nil
	}
	var found []valueFile
	var err error
	if entry.inTree() {
		base, pattern := doublestar.SplitPattern(filepath.ToSlash(entry.path))
		err = entry.tree.Walk(filepath.FromSlash(base), func(e tree.Entry) error {
			if ok, _ := doublestar.Match(pattern, e.Name); ok && !e.Info.IsDir() {
				found = append(found, valueFile{entry.tree, e.Path})
			}
			return nil
		})
	} else {
		for _, name := range c.chart.FileNames() {
			if ok, _ := doublestar.Match(entry.path, name); ok {
				found = append(found, valueFile{path: name})
			}
		}
	}
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("the pattern matches nothing: %w", fs.ErrNotExist)
	}
	return found, err
}

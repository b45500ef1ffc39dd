package helm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/tree"
)

func loadArchive(data []byte) (*chartv2.Chart, error) {
	files, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("read it as a chart archive: %w", err)
	}
	return loadFiles(files)
}

func loadFiles(files []*archive.BufferedFile) (*chartv2.Chart, error) {
	room := archive.MaxDecompressedChartSize
	if err := checkFiles(files, &room); err != nil {
		return nil, err
	}
	return loader.LoadFiles(files)
}

// checkFiles bounds what Helm's loader does not: the aliases in the files that
// it parses, and the size of archives within archives.
func checkFiles(files []*archive.BufferedFile, room *int64) error {
	for _, file := range files {
		var err error
		switch {
		case slices.Contains([]string{"values.yaml", "Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"}, path.Base(file.Name)):
			err = manifest.CheckAliases(file.Data)
		case path.Ext(file.Name) == ".tgz" && path.Base(path.Dir(file.Name)) == "charts":
			// Helm reports an archive that cannot be read, if it needs it.
			inner, _ := archive.LoadArchiveFiles(bytes.NewReader(file.Data))
			for _, unpacked := range inner {
				*room -= int64(len(unpacked.Data))
			}
			if *room < 0 {
				return fmt.Errorf("its subcharts unpack to more than the limit of %d MiB", archive.MaxDecompressedChartSize>>20)
			}
			err = checkFiles(inner, room)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return nil
}

// loadDirectory gathers the files that Helm's own loader would, but through the
// tree, so that trial edits are seen and links are confined.
func loadDirectory(t tree.Tree, dir string) (*chartv2.Chart, error) {
	rules := ignore.Empty()
	data, err := t.Read(filepath.Join(dir, ignore.HelmIgnore))
	if err == nil {
		rules, err = ignore.Parse(bytes.NewReader(data))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
	}
	rules.AddDefaults()
	d := &directory{tree: t, rules: rules}
	if err := d.gather(dir, ""); err != nil {
		return nil, err
	}
	return loadFiles(d.files)
}

// maxEntries bounds a chart's directory, which links can make endless.
const maxEntries = 50_000

type directory struct {
	tree    tree.Tree
	rules   *ignore.Rules
	files   []*archive.BufferedFile
	entries int
}

// gather gives each directory a walk of its own. One walk would enter a linked
// directory only once, and Helm reads it under every name that it has.
func (d *directory) gather(dir, prefix string) error {
	return d.tree.Walk(dir, func(e tree.Entry) error {
		name := prefix + e.Name
		switch d.entries++; {
		case d.entries > maxEntries:
			return fmt.Errorf("it holds more than the limit of %d files and directories", maxEntries)
		case name == ".git" || d.rules.Ignore(name, e.Info):
			return fs.SkipDir
		case e.Err != nil:
			return e.Err
		case e.Info.IsDir():
			return cmp.Or(d.gather(e.Path, name+"/"), fs.SkipDir)
		case !e.Info.Mode().IsRegular():
			return fmt.Errorf("%q is not a regular file", e.Path)
		case e.Info.Size() > archive.MaxDecompressedFileSize:
			return fmt.Errorf("%q is larger than Helm's limit of %d MiB", e.Path, archive.MaxDecompressedFileSize>>20)
		}
		data, err := d.tree.Files.Read(e.Path)
		if err != nil {
			return fmt.Errorf("read %q: %w", e.Path, err)
		}
		d.files = append(d.files, &archive.BufferedFile{Name: name, Data: bytes.TrimPrefix(data, []byte("\ufeff"))})
		return nil
	})
}

// Package workspace is the user's files as one run sees them. Every file is read
// once, and trial edits lie on top in memory, so that fix proves the very bytes that
// it would write.
package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"podtailor.dev/podtailor/internal/memo"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// MaxFileSize is the largest file that podtailor reads.
const MaxFileSize = 256 << 20

// Files reads the user's files. It is safe for concurrent use.
type Files struct {
	disk *disk
	// layers hold the edits, the latest last. Each is larger than the next, so
	// that one more edit seldom copies many.
	layers []map[string]Edit
	// watch is nil unless the files are Watched.
	watch *watch

	indexing sync.Once
	indexed  editIndex
}

// Edit is the new content of one file.
type Edit struct {
	// Path is spelled as the user gave it.
	Path string
	Data []byte
}

type disk struct {
	stdin io.Reader
	reads memo.Map[string, []byte]
	paths Resolver
}

// New returns the files on disk, with stdin behind the path "-".
func New(stdin io.Reader) *Files {
	return &Files{disk: &disk{stdin: stdin}}
}

// Read returns a file's content, edits included. Callers must not change it.
func (f *Files) Read(path string) ([]byte, error) {
	f.Note(Content, path)
	id := f.Real(path)
	for _, layer := range slices.Backward(f.layers) {
		if edit, ok := layer[id]; ok {
			return edit.Data, nil
		}
	}
	return f.disk.readOnce(id, path)
}

// Original returns a file's content when it was first read, without edits.
func (f *Files) Original(path string) ([]byte, error) { return f.disk.readOnce(f.Real(path), path) }

// ReadSoFar lists the real paths that have been asked of the disk, in vain or not.
func (f *Files) ReadSoFar() []string { return f.disk.reads.Keys() }

// With returns the files with one more edit. The receiver is unchanged.
func (f *Files) With(path string, data []byte) *Files {
	layers, top := f.layers, map[string]Edit{f.Real(path): {Path: path, Data: data}}
	for ; len(layers) > 0 && len(layers[len(layers)-1]) <= len(top); layers = layers[:len(layers)-1] {
		below := maps.Clone(layers[len(layers)-1])
		maps.Copy(below, top)
		top = below
	}
	return &Files{disk: f.disk, layers: append(slices.Clip(layers), top), watch: f.watch}
}

func (d *disk) readOnce(id, path string) ([]byte, error) {
	return d.reads.Get(id, func() ([]byte, error) { return d.read(path) })
}

func (d *disk) read(path string) ([]byte, error) {
	from := d.stdin
	var data bytes.Buffer
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return nil, cause(err)
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() > MaxFileSize {
			return nil, errTooLarge
		} else if err == nil {
			data.Grow(int(info.Size()) + bytes.MinRead)
		}
		from = file
	}
	_, err := data.ReadFrom(io.LimitReader(from, MaxFileSize+1))
	if data.Len() > MaxFileSize {
		return nil, errTooLarge
	}
	return slices.Clip(data.Bytes()), cause(err)
}

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxFileSize>>20)

// cause drops the path from an error, since callers name the file themselves.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Real is like the function, but asks the disk only once for each spelling.
func (f *Files) Real(path string) string {
	if path == Stdin {
		return path
	}
	return f.disk.paths.Real(path)
}

// Package workspace is the user's files as one run sees them. Every file is
// read once, and trial edits lie on top in memory, so that fix proves the very
// bytes that it would write. It imports no other podtailor package.
package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// MaxFileSize is the largest file that podtailor reads.
const MaxFileSize = 256 << 20

// Files reads the user's files. It is safe for concurrent use.
type Files struct {
	disk  *disk
	edits map[string]Edit
}

// Edit is the new content of one file.
type Edit struct {
	// Path is spelled as the user gave it.
	Path string
	Data []byte
}

type disk struct {
	stdin io.Reader
	mu    sync.Mutex
	reads map[string]func() ([]byte, error)
}

// New returns the files on disk, with stdin behind the path "-".
func New(stdin io.Reader) *Files {
	return &Files{disk: &disk{stdin: stdin, reads: map[string]func() ([]byte, error){}}}
}

// Read returns a file's content, edits included. Callers must not change it.
func (f *Files) Read(path string) ([]byte, error) {
	if edit, ok := f.edits[identity(path)]; ok {
		return edit.Data, nil
	}
	return f.Original(path)
}

// Original returns a file's content when it was first read, without edits.
func (f *Files) Original(path string) ([]byte, error) {
	d, id := f.disk, identity(path)
	d.mu.Lock()
	read, ok := d.reads[id]
	if !ok {
		read = sync.OnceValues(func() ([]byte, error) { return d.read(path) })
		d.reads[id] = read
	}
	d.mu.Unlock()
	return read()
}

// With returns the files with one more edit. The receiver is unchanged.
func (f *Files) With(path string, data []byte) *Files {
	edits := map[string]Edit{}
	maps.Copy(edits, f.edits)
	edits[identity(path)] = Edit{Path: path, Data: data}
	return &Files{disk: f.disk, edits: edits}
}

// Edits lists the edited files, ordered by path.
func (f *Files) Edits() []Edit {
	var out []Edit
	for _, id := range slices.Sorted(maps.Keys(f.edits)) {
		out = append(out, f.edits[id])
	}
	return out
}

func (d *disk) read(path string) ([]byte, error) {
	from := d.stdin
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return nil, cause(err)
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() > MaxFileSize {
			return nil, errTooLarge
		}
		from = file
	}
	data, err := io.ReadAll(io.LimitReader(from, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, errTooLarge
	}
	return data, cause(err)
}

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxFileSize>>20)

// cause drops the path from an error, since callers name the file themselves.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// identity is the same for every spelling of a path, and for links to it.
func identity(path string) string {
	if path == Stdin {
		return path
	}
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

package workspace

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Write puts the edits on disk: all of them, or none if any fails. Each file is
// written beside its place and then renamed, so it is whole even if the process
// is killed. Links are followed, modes are kept and missing folders are made.
// A file that is read-only, or that changed since it was read, is refused.
func (f *Files) Write() error { return f.write(os.Rename) }

func (f *Files) write(rename func(from, to string) error) (err error) {
	var all []*replacement
	defer func() {
		for _, r := range slices.Backward(all) {
			if err != nil {
				err = errors.Join(err, r.undo())
			}
			r.cleanUp(err != nil)
		}
	}()
	for _, edit := range f.Edits() {
		if edit.Path == Stdin {
			return errors.New("standard input cannot be written: save it to a file, and give that instead")
		}
		old, err := f.Original(edit.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("write %q: %w", edit.Path, err)
		}
		if err != nil || !bytes.Equal(old, edit.Data) {
			all = append(all, &replacement{Edit: edit, target: f.Real(edit.Path), old: old, existed: err == nil})
		}
	}
	// Comparing comes after the slow part, to leave another writer little time.
	for _, phase := range []func(*replacement) error{
		(*replacement).stage,
		(*replacement).compare,
		func(r *replacement) error { return r.commit(rename) },
	} {
		for _, r := range all {
			if err := phase(r); err != nil {
				return fmt.Errorf("write %q: %w", r.Path, cause(err))
			}
		}
	}
	return nil
}

// replacement is one file on its way to the disk.
type replacement struct {
	Edit
	target  string
	old     []byte
	existed bool
	// fresh and backup are temporary files. The backup is written beforehand so
	// that undoing needs no free space.
	fresh, backup string
	// made lists the folders that did not exist, innermost first.
	made      []string
	committed bool
}

var errChanged = errors.New("it changed since it was read; run the command again")

func (r *replacement) stage() error {
	info, err := os.Stat(r.target)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case r.existed && err != nil:
		if _, pipeErr := os.Stat(r.Path); pipeErr == nil {
			return errNotRegular
		}
		return errChanged
	case err == nil && !info.Mode().IsRegular():
		return errNotRegular
	case err == nil && info.Mode().Perm()&0o200 == 0:
		return errReadOnly
	}
	for dir := filepath.Dir(r.target); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			break
		}
		r.made = append(r.made, dir)
	}
	if err := os.MkdirAll(filepath.Dir(r.target), 0o777); err != nil {
		return err
	}
	r.fresh = r.temporary()
	if err := create(r.fresh, r.Data, info); err != nil || !r.existed {
		return err
	}
	r.backup = r.temporary()
	return create(r.backup, r.old, info)
}

var (
	errNotRegular = errors.New("it is not a regular file")
	errReadOnly   = errors.New("it is read-only, so nothing was written; make it writable and run the command again")
)

// temporary names a file that no walk takes for a manifest.
func (r *replacement) temporary() string {
	return filepath.Join(filepath.Dir(r.target), ".podtailor-"+rand.Text()+".tmp")
}

// create writes a new file with the mode and owner of like, which may be nil.
func create(path string, data []byte, like fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && like != nil {
		keepOwner(file, like)
		err = file.Chmod(like.Mode())
	}
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

func (r *replacement) compare() error {
	now, err := os.ReadFile(r.target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if r.existed != (err == nil) || !bytes.Equal(now, r.old) {
		return errChanged
	}
	return nil
}

func (r *replacement) commit(rename func(from, to string) error) error {
	err := rename(r.fresh, r.target)
	r.committed = err == nil
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

func (r *replacement) undo() error {
	if !r.committed {
		return nil
	}
	if !r.existed {
		return os.Remove(r.target)
	}
	backup := r.backup
	r.backup = "" // if this fails, it is the only copy
	if err := os.Rename(backup, r.target); err != nil {
		return fmt.Errorf("restore %q: %w", r.Path, err)
	}
	return nil
}

// cleanUp removes what is left over. What it cannot remove does no harm.
func (r *replacement) cleanUp(failed bool) {
	leftovers := []string{r.fresh, r.backup}
	if failed {
		leftovers = append(leftovers, r.made...)
	}
	for _, path := range leftovers {
		_ = os.Remove(path)
	}
}

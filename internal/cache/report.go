package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/workspace"
)

// maxListed bounds the directories of a run whose report is kept.
const maxListed = 200_000

// Report is what a command printed, and its exit code.
type Report struct {
	Stdout, Stderr []byte
	Code           int
}

// Slot is the place for the report of one command. Its key holds the names of all
// files that the command could see, so that one which appears or goes changes it.
// Its entry holds a digest of each file that was read.
type Slot struct {
	store  *Store
	key    *Key
	listed map[string]bool
	// fixed is a directory whose files never change once they are there.
	fixed string
}

type kept struct {
	Report
	Reads map[string][sha256.Size]byte
}

// Slot returns nil if the paths cannot be listed. They must be real, and hold all
// that the command may look at but for the store's own parent directory, in which
// downloads are kept.
func (s *Store) Slot(key *Key, paths []string) *Slot {
	if s == nil {
		return nil
	}
	slot := &Slot{store: s, key: key, listed: map[string]bool{}, fixed: filepath.Dir(s.dir)}
	slices.Sort(paths)
	for _, path := range paths {
		if !slot.listed[path] && slot.list(path) != nil {
			return nil
		}
	}
	return slot
}

func (s *Slot) list(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			s.key.Add(path, "absent")
			return nil
		case err != nil:
			return err
		case len(s.listed) > maxListed || (path == root && !entry.IsDir() && !entry.Type().IsRegular()):
			return errors.ErrUnsupported
		case entry.IsDir() && path != root && (entry.Name() == ".git" || entry.Name() == "node_modules" || path == s.fixed):
			return fs.SkipDir
		}
		target := ""
		if entry.Type()&fs.ModeSymlink != 0 {
			target, _ = filepath.EvalSymlinks(path)
		}
		s.listed[path] = true
		// The directories around the store come with its first entry.
		if !workspace.Within(path, s.fixed) {
			s.key.Add(path, entry.Type().String(), target)
		}
		return nil
	})
}

// Get returns the report, if no file that it was made from has changed.
func (s *Slot) Get(files *workspace.Files) (Report, bool) {
	var entry kept
	if s == nil || !s.store.Get(s.key, &entry) {
		return Report{}, false
	}
	// What only the earlier run read must not count as read by this one.
	fresh := workspace.New(nil)
	for path, was := range entry.Reads {
		if digestOf(fresh.Read(path)) != was {
			return Report{}, false
		}
	}
	return entry.Report, !slices.ContainsFunc(files.ReadSoFar(), func(path string) bool {
		_, known := entry.Reads[path]
		return !known
	})
}

// Put keeps the report, unless the run was spoiled or read beyond its paths.
func (s *Slot) Put(files *workspace.Files, report Report) {
	if s == nil || s.store.spoiled.Load() {
		return
	}
	entry := kept{Report: report, Reads: map[string][sha256.Size]byte{}}
	for _, path := range files.ReadSoFar() {
		data, err := files.Original(path)
		if path == workspace.Stdin || (err == nil && !s.listed[path] && !workspace.Within(s.fixed, path)) {
			return
		}
		entry.Reads[path] = digestOf(data, err)
	}
	s.store.Put(s.key, entry)
}

func digestOf(data []byte, err error) [sha256.Size]byte {
	sum := sha256.Sum256(data)
	return sha256.Sum256(fmt.Append(sum[:], err))
}

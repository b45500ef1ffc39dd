package cache

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"podtailor.dev/podtailor/internal/workspace"
)

func TestAStoreStaysPrivateAndWithinItsSize(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "results")
	var group sync.WaitGroup
	s := &Store{dir: dir, maxSize: 20_000}
	for i := range 100 {
		group.Go(func() { s.Put(NewKey("same"), make([]byte, 1000)) })
		s.Put(NewKey(strconv.Itoa(i)), make([]byte, 1000))
		group.Wait()
	}
	listed, _ := os.ReadDir(dir)
	var size int64
	for _, item := range listed {
		info, _ := item.Info()
		if size += info.Size(); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("an entry has mode %v", info.Mode())
		}
	}
	var data []byte
	if size > s.maxSize || !s.Get(NewKey("99"), &data) || len(data) != 1000 || s.Get(NewKey("0"), &data) {
		t.Errorf("the store takes %d bytes, and must hold the last entry and not the first", size)
	}
}

func TestTheEndsOfTextsCount(t *testing.T) {
	s, got := Open(t.TempDir()), ""
	s.Put(NewKey("k").Add("ab", "c"), "kept")
	if s.Get(NewKey("k").Add("a", "bc"), &got) || !s.Get(NewKey("k").Add("ab", "c"), &got) || got != "kept" {
		t.Errorf("got %q", got)
	}
}

func TestAReportIsKeptOnlyForWhatItSaw(t *testing.T) {
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		during func(*Store, *workspace.Files)
		after  func()
		kept   bool
	}{
		"unchanged":           {kept: true},
		"unread file changes": {after: func() { write("in/unread", "2") }, kept: true},
		"read file changes":   {after: func() { write("in/read", "2") }},
		"file appears":        {after: func() { write("in/new", "") }},
		"change during a run": {during: func(*Store, *workspace.Files) { write("in/read", "2") }},
		"read beyond":         {during: func(_ *Store, files *workspace.Files) { _, _ = files.Read("beyond") }},
		"spoiled":             {during: func(s *Store, _ *workspace.Files) { s.Spoil() }},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "results")
			t.Chdir(t.TempDir())
			if err := os.Mkdir("in", 0o700); err != nil {
				t.Fatal(err)
			}
			for _, path := range []string{"in/read", "in/unread", "beyond"} {
				write(path, "1")
			}
			s, files := Open(dir), workspace.New(nil)
			slot := s.Slot(NewKey("report"), []string{workspace.Real("in")})
			if _, _ = files.Read("in/read"); c.during != nil {
				c.during(s, files)
			}
			if slot.Put(files, Report{Code: 3}); c.after != nil {
				c.after()
			}
			report, kept := Open(dir).Slot(NewKey("report"), []string{workspace.Real("in")}).Get(workspace.New(nil))
			if kept != c.kept || (kept && report.Code != 3) {
				t.Errorf("got %+v, %t", report, kept)
			}
		})
	}
}

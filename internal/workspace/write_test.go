package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// inFolder makes the test work in a new folder that holds the given files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		noError(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFolder(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	noError(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if target, linkErr := os.Readlink(path); linkErr == nil {
			got[path] = "-> " + target
		} else if path != "." {
			data, _ := os.ReadFile(path) // a folder is empty
			got[path] = string(data)
		}
		return err
	}))
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("folder (-want +got):\n%s", d)
	}
}

func TestWriteFollowsLinksAndKeepsModes(t *testing.T) {
	inFolder(t, map[string]string{"real": "old"})
	noError(t, errors.Join(os.Chmod("real", 0o664), os.Symlink("real", "link"), os.Symlink("later", "dangling")))
	noError(t, New(nil).With("link", []byte("new")).With("dangling", []byte("made")).With("a/b/c", []byte("deep")).Write())
	wantFolder(t, map[string]string{"real": "new", "link": "-> real", "dangling": "-> later", "later": "made", "a": "", "a/b": "", "a/b/c": "deep"})
	if info, err := os.Stat("real"); err != nil || info.Mode() != 0o664 {
		t.Errorf("mode = %v, %v", info.Mode(), err)
	}
}

func TestWriteIsAllOrNothing(t *testing.T) {
	failLast := func(from, to string) error {
		if filepath.Base(to) == "z" {
			return errors.New("no space left on device")
		}
		return os.Rename(from, to)
	}
	for _, c := range []struct {
		name, last, meanwhile string
		rename                func(from, to string) error
		want                  string
	}{
		{"changed", "z", "z", os.Rename, `write "z": it changed since it was read; run the command again`},
		{"appeared", "y", "y", os.Rename, `write "y": it changed since it was read; run the command again`},
		{"standard input", Stdin, "", os.Rename, "standard input cannot be written: save it to a file, and give that instead"},
		{"below a file", "z/x", "", os.Rename, `write "z/x": not a directory`},
		{"last rename fails", "z", "", failLast, `write "z": no space left on device`},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := map[string]string{"a": "old", "z": "old"}
			inFolder(t, before)
			files := New(strings.NewReader("old"))
			_, _ = files.Read(c.last)
			if c.meanwhile != "" {
				before[c.meanwhile] = "theirs"
				noError(t, os.WriteFile(c.meanwhile, []byte("theirs"), 0o600))
			}
			data := []byte("new")
			err := files.With("a", data).With("new/b", data).With("new/c", data).With(c.last, data).write(c.rename)
			if err == nil || err.Error() != c.want {
				t.Errorf("error = %v, want %s", err, c.want)
			}
			wantFolder(t, before)
		})
	}
}

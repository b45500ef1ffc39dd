package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

// Every file is edited, added or deleted once, in a seeded order.
func TestCachedAndFreshReportsAreTheSame(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/cache.txtar")
	if err != nil {
		t.Fatal(err)
	}
	repository, cache := t.TempDir(), t.TempDir()
	write := func(file txtar.File, number int) {
		path := filepath.Join(repository, strings.TrimPrefix(file.Name, "+"))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, bytes.ReplaceAll(file.Data, []byte("NUMBER"), []byte(strconv.Itoa(number))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	check := func(flags ...string) string {
		cmd := exec.CommandContext(t.Context(), "podtailor", append([]string{"check", ".", "--offline", "-o", "json", "--cache-dir", cache}, flags...)...)
		cmd.Dir = repository
		out, err := cmd.CombinedOutput()
		return fmt.Sprintf("%s%v", out, err)
	}
	compare := func(after string) string {
		cached := check()
		if diff := cmp.Diff(check("--no-cache"), cached); diff != "" {
			t.Fatalf("after %s (-fresh +cached):\n%s", after, diff)
		}
		return cached
	}
	for _, file := range archive.Files {
		if file.Name[0] != '+' {
			write(file, 1)
		}
	}
	if check("--no-cache"); len(entries(t, cache)) > 0 {
		t.Error("--no-cache wrote to the cache")
	}
	last := check()
	if !strings.Contains(last, `"name": "web-1.0.1-1"`) || len(entries(t, cache)) < 2 || compare("nothing") != last {
		t.Fatalf("the cache has %d entries after:\n%s", len(entries(t, cache)), last)
	}

	random := rand.New(rand.NewPCG(1, 2))
	for _, i := range random.Perm(len(archive.Files)) {
		file := archive.Files[i]
		name, passing := strings.CutPrefix(file.Name, "+")
		if !passing && !bytes.Contains(file.Data, []byte("NUMBER")) {
			continue
		}
		write(file, 2+random.IntN(7))
		now := compare("writing " + name)
		if passing {
			if err := os.Remove(filepath.Join(repository, name)); err != nil {
				t.Fatal(err)
			}
			// Helm refuses a subchart's directory that is empty.
			_ = os.Remove(filepath.Dir(filepath.Join(repository, name)))
			now = compare("deleting " + name)
		} else if now == last {
			t.Errorf("the edit to %s changed nothing, so it tests nothing", name)
		}
		last = now
	}

	for _, path := range entries(t, cache) {
		data, _ := os.ReadFile(path)
		if bytes.Contains(data, []byte("planted-password")) {
			t.Errorf("%s holds a Secret's value", path)
		}
		if err := os.WriteFile(path, data[:len(data)/2], 0o600); err != nil {
			t.Fatal(err)
		}
	}
	compare("damage to the cache")
}

func entries(t *testing.T, dir string) (paths []string) {
	t.Helper()
	if err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return paths
}

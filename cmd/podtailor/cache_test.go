package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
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
		cmd := exec.CommandContext(t.Context(), "podtailor", append([]string{"check", ".", "--offline", "--cache-dir", cache}, flags...)...)
		cmd.Dir = repository
		out, err := cmd.CombinedOutput()
		return fmt.Sprintf("%s%v", out, err)
	}
	// Text also names the settings, and --since reads a copy of the repository.
	others, turn := [][]string{{"--all"}, {"--since", "HEAD", "-o", "markdown"}}, 0
	compare := func(after string) (cached string) {
		turn++
		for _, flags := range [][]string{others[turn%2], {"-o", "json"}} {
			cached = check(flags...)
			if diff := cmp.Diff(check(append(flags, "--no-cache")...), cached); diff != "" {
				t.Fatalf("%s after %s (-fresh +cached):\n%s", flags, after, diff)
			}
		}
		return cached
	}
	for _, file := range archive.Files {
		if file.Name[0] != '+' {
			write(file, 1)
		}
	}
	for _, args := range []string{"init -b main", "remote add origin https://git.example.com/team/deploy", "add .", "-c user.name=test -c user.email=test@example.com commit -m start"} {
		if out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", repository}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	if check("--no-cache"); len(entries(t, cache)) > 0 {
		t.Error("--no-cache wrote to the cache")
	}
	last := check("-o", "json")
	if !strings.Contains(last, `"name": "web-1.0.1-1"`) || len(entries(t, cache)) < 2 || compare("nothing") != last {
		t.Fatalf("the cache has %d entries after:\n%s", len(entries(t, cache)), last)
	}

	// Each write seals an entry anew, so an entry that is unchanged was not worked out again.
	before := entries(t, cache)
	if check("--since", "HEAD"); !maps.EqualFunc(before, entries(t, cache), bytes.Equal) {
		t.Error("--since wrote to the cache, though it holds both sides")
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

	for path, data := range entries(t, cache) {
		if bytes.Contains(data, []byte("planted-password")) {
			t.Errorf("%s holds a Secret's value", path)
		}
		if err := os.WriteFile(path, data[:len(data)/2], 0o600); err != nil {
			t.Fatal(err)
		}
	}
	compare("damage to the cache")
}

func entries(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	if err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

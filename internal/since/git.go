package since

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// repository is a Git work tree, by the real path of its top directory. Nothing
// here writes to it, to its index or to its Git directory.
type repository string

// repositoryAround returns the work tree that holds a file or directory, if any does.
func repositoryAround(ctx context.Context, path string) (repository, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		path = filepath.Dir(path)
	}
	top, err := repository(path).git(ctx, nil, "rev-parse", "--show-toplevel")
	return repository(filepath.FromSlash(top)), err
}

// git runs the user's git, with more variables, and returns what it prints.
func (r repository) git(ctx context.Context, variables []string, args ...string) (string, error) {
	settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	// Within a Git hook these name the hook's repository, relative to its top.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.Env = string(r), &complaint, append(cmd.Env, variables...)
	out, err := cmd.Output()
	if first, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n"); err != nil && first != "" {
		err = errors.New(strings.TrimPrefix(first, "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// list runs a command that ends each of its entries with a NUL.
func (r repository) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, nil, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// mergeBase returns the last commit that HEAD shares with ref. Its errors say
// what to fetch.
func (r repository) mergeBase(ctx context.Context, ref string) (string, error) {
	const whole = "git fetch --unshallow (in GitHub Actions, check out with fetch-depth: 0)"
	shallow, _ := r.git(ctx, nil, "rev-parse", "--is-shallow-repository")
	commit, err := r.git(ctx, nil, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		advice := r.howToFetch(ctx, ref)
		if shallow == "true" {
			advice += "; the clone is shallow, so also run: " + whole
		}
		return "", errors.New("this clone has no such branch, tag or commit; " + advice)
	}
	base, err := r.git(ctx, nil, "merge-base", "HEAD", commit)
	switch {
	case err == nil:
		return base, nil
	case shallow == "true":
		return "", errors.New("this shallow clone lacks the merge base with HEAD; fetch it with: " + whole)
	}
	return "", errors.New("it has no commit in common with HEAD")
}

func (r repository) howToFetch(ctx context.Context, ref string) string {
	name := ref[:strings.IndexAny(ref+"~", "~^")]
	remotes, _ := r.git(ctx, nil, "remote")
	remote, branch, _ := strings.Cut(name, "/")
	switch {
	case name == "HEAD":
		return "its history does not reach that far"
	case branch != "" && slices.Contains(strings.Fields(remotes), remote):
		return fmt.Sprintf("fetch it with: git fetch %s %s:refs/remotes/%s", remote, branch, name)
	}
	return fmt.Sprintf("fetch it with: git fetch origin %s, and then give --since FETCH_HEAD", name)
}

// export writes a commit's files into dir as a checkout would, with those of the
// submodules that are checked out. index is a path for Git to use meanwhile.
func (r repository) export(ctx context.Context, commit, dir, index string) error {
	own := []string{"GIT_INDEX_FILE=" + index, "GIT_LFS_SKIP_SMUDGE=1"}
	if _, err := r.git(ctx, own, "read-tree", commit); err != nil {
		return err
	}
	if _, err := r.git(ctx, own, "checkout-index", "--all", "--force", "--prefix="+filepath.ToSlash(dir)+"/"); err != nil {
		return err
	}
	// The copy must know its remotes, to tell which apps are its own.
	gitDir, err := r.git(ctx, nil, "rev-parse", "--absolute-git-dir")
	if err == nil {
		err = write(filepath.Join(dir, ".git"), []byte("gitdir: "+gitDir+"\n"))
	}
	if err != nil {
		return err
	}
	entries, err := r.list(ctx, "ls-tree", "-r", "-d", "-z", commit)
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t")
		pinned, isSubmodule := strings.CutPrefix(about, "160000 commit ")
		if inner := filepath.Join(string(r), path); isSubmodule && exists(filepath.Join(inner, ".git")) {
			if err := repository(inner).export(ctx, pinned, filepath.Join(dir, path), index); err != nil {
				return fmt.Errorf("submodule %s: %w; fetch it with: git -C %s fetch origin %s", path, err, inner, pinned)
			}
		}
	}
	return err
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

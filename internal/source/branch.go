package source

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// gitDirs returns a work tree's Git directory, and the one that it shares with
// linked work trees.
func gitDirs(root string) (own, common string) {
	own = filepath.Join(root, ".git")
	if link, err := os.ReadFile(own); err == nil {
		// A linked work tree or a submodule keeps its Git directory elsewhere.
		if own = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")); !filepath.IsAbs(own) {
			own = filepath.Join(root, own)
		}
	}
	if filepath.Base(filepath.Dir(own)) == "worktrees" {
		return own, filepath.Dir(filepath.Dir(own))
	}
	return own, own
}

func targetBranch() string {
	return cmp.Or(os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"))
}

// GitSetup is all that decides whether a work tree is the repository that an app
// names, and whether it stands for the default branch.
func GitSetup(root string) []string {
	own, _ := gitDirs(root)
	_, err := os.Stat(filepath.Join(own, "HEAD"))
	return append(remotesOf(root), filepath.Base(tree.Real(root)), defaultBranch(root), targetBranch(), strconv.FormatBool(err == nil))
}

// GitRefs is a digest of all else that decides which files stand for a branch.
func GitRefs(root string) string {
	own, common := gitDirs(root)
	head, _ := os.ReadFile(filepath.Join(own, "HEAD"))
	key, dir := cache.NewKey("refs").Add(string(head)), os.DirFS(common)
	for _, top := range []string{"packed-refs", "shallow", "refs", "reftable"} {
		_ = fs.WalkDir(dir, top, func(path string, _ fs.DirEntry, _ error) error {
			data, _ := fs.ReadFile(dir, path)
			key.Add(path).AddBytes(data)
			return nil
		})
	}
	return key.Sum()
}

// defaultBranch is empty if the clone does not know it.
func defaultBranch(root string) string {
	_, common := gitDirs(root)
	originHead, _ := os.ReadFile(filepath.Join(common, "refs", "remotes", "origin", "HEAD"))
	return strings.TrimPrefix(strings.TrimSpace(string(originHead)), "ref: refs/remotes/origin/")
}

func isUsualDefault(branch string) bool { return branch == "main" || branch == "master" }

// isTarget reports whether the files on disk are headed for a branch wherever the
// refs stand: the one that a CI system names as the target, else the default branch.
func isTarget(root, branch string) bool {
	if target := targetBranch(); target != "" {
		return branch == target
	}
	return isDefault(root, branch)
}

func isDefault(root, branch string) bool {
	byDefault := defaultBranch(root)
	return branch == byDefault || (byDefault == "" && isUsualDefault(branch))
}

// mergesInto reports whether they are headed for another branch. Unless the clone
// has the CI system's target, that may be the default branch, the one that is
// checked out, or one that this was cut from.
func mergesInto(ctx context.Context, root, branch string) bool {
	own, _ := gitDirs(root)
	head, err := os.ReadFile(filepath.Join(own, "HEAD"))
	if err != nil {
		return true
	}
	if target := targetBranch(); target != "" && fetch.LocalCommit(ctx, root, target) != "" {
		return false
	}
	if strings.TrimSpace(string(head)) == "ref: refs/heads/"+branch || isDefault(root, branch) {
		return true
	}
	tip := fetch.LocalCommit(ctx, root, branch)
	if tip == "" || !fetch.IsAncestor(ctx, root, tip, "HEAD") {
		return false
	}
	defaultTip := cmp.Or(fetch.LocalCommit(ctx, root, cmp.Or(defaultBranch(root), "main")), fetch.LocalCommit(ctx, root, "master"))
	return defaultTip == "" || !fetch.IsAncestor(ctx, root, tip, defaultTip)
}

// isOnDisk reports whether the files on disk stand for a branch of their repository.
func (e *Env) isOnDisk(ctx context.Context, home tree.Tree, revision string) bool {
	branch := strings.TrimPrefix(revision, "refs/heads/")
	if branch == "" || branch == "HEAD" || isTarget(home.Root, branch) {
		return true
	}
	home.Files.Note(workspace.GitRefs, home.Root)
	onDisk, _ := e.branches.Get([2]string{home.Root, branch}, func() (bool, error) { return mergesInto(ctx, home.Root, branch), nil })
	return onDisk
}

// otherBranch returns the files of another branch of the repository being checked:
// from its server, or else as the user's clone last saw them.
func (e *Env) otherBranch(ctx context.Context, home tree.Tree, r Repository, app *App) (tree.Tree, error) {
	fetched, err := e.Fetch(ctx, home.Files, r)
	if err == nil {
		return fetched, nil
	}
	branch := strings.TrimPrefix(strings.TrimPrefix(r.Revision, "refs/heads/"), "refs/tags/")
	commit, _ := e.commits.Get([2]string{home.Root, branch}, func() (string, error) { return fetch.LocalCommit(ctx, home.Root, branch), nil })
	switch _, common := gitDirs(home.Root); {
	case commit != "":
		if dir, errLocal := e.Client.Export(ctx, common, commit); errLocal == nil {
			app.Assumptions = append(app.Assumptions, "branch "+branch+" is read from this clone, since it cannot be fetched")
			return tree.Tree{Files: home.Files, Root: dir, Remote: remoteName(r.URL)}, nil
		}
	case isUsualDefault(branch):
		return home, nil
	}
	if Unreachable(err) == "" {
		return tree.Tree{}, err
	}
	return tree.Tree{}, Undecided("it is deployed from branch %s, which this clone lacks; run `git fetch origin`, or let the files on disk stand in with --checkout %s=%s", branch, fetch.Redact(r.URL), home.Root)
}

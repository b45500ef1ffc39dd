package fetch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// LocalCommit returns the commit that a branch or tag means in the user's own
// clone, or nothing. What was last fetched comes before a local branch.
func LocalCommit(ctx context.Context, root, name string) string {
	for _, prefix := range []string{"refs/remotes/origin/", "refs/heads/", "refs/tags/"} {
		out, err := git(ctx, root, "rev-parse", "--verify", "--quiet", prefix+name+"^{commit}")
		if commit := strings.TrimSpace(out); err == nil && commitID.MatchString(commit) {
			return commit
		}
	}
	return ""
}

// IsAncestor reports whether a commit of the user's clone leads to another.
func IsAncestor(ctx context.Context, root, commit, later string) bool {
	_, err := git(ctx, root, "merge-base", "--is-ancestor", commit, later)
	return err == nil
}

// Export returns a directory with the files of a commit in the user's own clone,
// whose objects are in gitDir. The clone is only read.
func (c *Client) Export(ctx context.Context, gitDir, commit string) (string, error) {
	return c.checkouts.Get([3]string{"", commit, ""}, func() (string, error) {
		dir, err := c.cachePath("repositories", "", commit)
		objects, errPath := filepath.Abs(filepath.Join(gitDir, "objects"))
		if _, errStat := os.Stat(dir); err != nil || errPath != nil || errStat == nil {
			return dir, errors.Join(err, errPath)
		}
		return dir, fill(dir, func(partial string) error {
			if _, err := git(ctx, partial, "init", "--quiet", "--template="); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(partial, ".git", "objects", "info", "alternates"), []byte(objects+"\n"), 0o600); err != nil {
				return err
			}
			return writeFiles(ctx, partial, commit)
		})
	})
}

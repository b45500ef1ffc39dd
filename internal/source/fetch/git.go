package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
)

var (
	serverURL = regexp.MustCompile(`^(?:(?:https?|ssh|git)://\w|\w[\w.-]*@\w[\w.-]*:)`)
	commitID  = regexp.MustCompile(`^[0-9a-f]{40}$`)
	shortID   = regexp.MustCompile(`^[0-9a-f]{7,39}$`)
)

// IsGitURL reports whether a URL names a Git server, rather than a place on this
// machine or a helper program.
func IsGitURL(url string) bool { return serverURL.MatchString(url) }

// IsPinned reports whether a revision names a commit or a version, rather than
// a branch that moves.
func IsPinned(revision string) bool {
	return commitID.MatchString(revision) || shortID.MatchString(revision) || isRange(revision)
}

func isRange(revision string) bool {
	_, err := semver.NewConstraint(revision)
	return err == nil
}

// Git returns a directory with a repository's files at a branch, tag, commit or
// range of versions, whose tags may have a prefix. It runs the user's git, for their
// credentials and mirrors.
func (c *Client) Git(ctx context.Context, url, revision, tagPrefix string) (string, error) {
	revision = cmp.Or(revision, "HEAD")
	return c.checkouts.Get([3]string{url, revision, tagPrefix}, func() (string, error) {
		ctx, cancel := c.within(ctx)
		defer cancel()
		dir, err := c.checkout(ctx, url, revision, tagPrefix)
		if err != nil {
			return "", newError(fmt.Sprintf("repository %s at %s", url, revision), url, err)
		}
		return dir, nil
	})
}

func (c *Client) checkout(ctx context.Context, url, revision, tagPrefix string) (string, error) {
	if !IsGitURL(url) {
		return "", errors.New("only http, https, ssh and git URLs are fetched")
	}
	// A revision's file holds the commit that it last meant.
	pointer, err := c.cachePath("revisions", url, tagPrefix+revision)
	if err != nil {
		return "", err
	}
	last, _ := os.ReadFile(pointer)
	ref, commit := revision, string(last)
	switch {
	case commitID.MatchString(revision):
		commit = revision
	case !c.options.Offline:
		c.Results().Spoil()
		if ref, commit, err = resolve(ctx, url, revision, tagPrefix); err != nil {
			return "", err
		}
	}
	dir, err := c.cachePath("repositories", url, commit)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err != nil {
		if c.options.Offline {
			return "", ErrOffline
		}
		c.Results().Spoil()
		if err := fill(dir, func(partial string) error { return clone(ctx, partial, url, ref, commit) }); err != nil {
			return "", err
		}
	}
	return dir, store(pointer, []byte(commit))
}

// resolve asks the server what a revision means now. The ref is empty for an
// abbreviated commit, which only a whole fetch can find.
func resolve(ctx context.Context, url, revision, tagPrefix string) (ref, commit string, err error) {
	listing, err := askServer(ctx, os.TempDir(), url, "ls-remote", "--", url)
	if err != nil {
		return "", "", err
	}
	commits := map[string]string{}
	var tags []string
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		commits[strings.TrimSuffix(name, "^{}")] = id
		if tag, ok := strings.CutPrefix(name, "refs/tags/"+tagPrefix); ok {
			tags = append(tags, tag)
		}
	}
	names := []string{tagPrefix + revision, "refs/heads/" + tagPrefix + revision, "refs/tags/" + tagPrefix + revision}
	if tag, err := newest(tags, revision); err == nil {
		names = append(names, "refs/tags/"+tagPrefix+tag)
	}
	for _, name := range names {
		if commitID.MatchString(commits[name]) {
			return name, commits[name], nil
		}
	}
	if shortID.MatchString(revision) {
		return "", revision, nil
	}
	return "", "", errors.New("it has no such branch, tag or commit")
}

func clone(ctx context.Context, dir, url, ref, commit string) error {
	if _, err := git(ctx, dir, "init", "--quiet", "--template="); err != nil {
		return err
	}
	_, err := git(ctx, dir, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, cmp.Or(ref, commit))
	if err != nil {
		// Not every server gives out single commits, or shallow ones.
		_, err = askServer(ctx, dir, url, "fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*")
	}
	if err != nil {
		return err
	}
	return writeFiles(ctx, dir, commit)
}

// writeFiles turns a new repository into the plain files of one of its commits.
func writeFiles(ctx context.Context, dir, commit string) error {
	// A repository's attributes could name filter programs from the user's settings.
	info := filepath.Join(dir, ".git", "info")
	if err := errors.Join(os.MkdirAll(info, 0o700), os.WriteFile(filepath.Join(info, "attributes"), []byte("* -filter\n"), 0o600)); err != nil {
		return err
	}
	if _, err := git(ctx, dir, "checkout", "--quiet", "--detach", commit); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(dir, ".git"))
}

// fill makes a directory so that another process never sees a part of it.
func fill(dir string, write func(partial string) error) error {
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := write(partial); err != nil {
		return err
	}
	if err := os.Rename(partial, dir); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

// askServer runs a git command that talks to a server, again while that is busy.
func askServer(ctx context.Context, dir, url string, args ...string) (string, error) {
	// Git tells these cases apart only in its words, or in those of curl and ssh.
	busy := regexp.MustCompile(`returned error: (429|5\d\d)`)
	silent := regexp.MustCompile(`(?i)could(n't| not) (resolve|connect)|(failed|unable) to (connect|look up)|connect to host|timed out|tunnel failed`)
	for attempt := 0; ; attempt++ {
		out, err := git(ctx, dir, args...)
		switch {
		case err == nil:
			return out, nil
		case busy.MatchString(err.Error()) && attempt < retries.MaxRetry:
			time.Sleep(retries.Backoff(attempt, nil))
		case busy.MatchString(err.Error()), silent.MatchString(err.Error()), ctx.Err() != nil:
			return "", unreachable{err, hostOf(url)}
		default:
			return "", err
		}
	}
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
	// Within a Git hook these variables point at the user's own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	cmd.Env = append(cmd.Env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=http:https:ssh:git")
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &complaint, time.Second
	stopAsGroup(cmd)
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n"); err != nil && first != "" {
		return "", errors.New(strings.TrimPrefix(first, "fatal: "))
	}
	return string(out), err
}

// Package since judges the work tree against an earlier commit.
//
// The commit is copied to a temporary directory and checked there in full, with
// its own config and rules. The copy lies under the work tree's own absolute
// path, so that relative paths, and the names made from them, are the same in
// both checks.
package since

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Base is a copy of the commit that a change starts from.
type Base struct {
	ref, commit string
	repository  repository
	// scratch holds the copy, and workDir is the real working directory.
	scratch, workDir string
}

// Open copies the merge base of ref and HEAD, in the repository that a check
// with these options is about. The caller closes it.
func Open(ctx context.Context, ref string, o check.Options) (*Base, error) {
	b := &Base{ref: ref, workDir: tree.Real(".")}
	if err := b.open(ctx, o); err != nil {
		b.Close()
		return nil, fmt.Errorf("--since %q: %w", ref, err)
	}
	return b, nil
}

func (b *Base) open(ctx context.Context, o check.Options) (err error) {
	in := o.Inputs
	if slices.Contains(slices.Concat(in.Inputs, in.ValueFiles, o.Rules), workspace.Stdin) {
		return errors.New("standard input has no earlier version; give files of the repository")
	}
	// A chart from elsewhere may take the repository's values.
	own := slices.DeleteFunc(slices.Concat(in.ValueFiles, in.Inputs), func(path string) bool { return !exists(path) })
	if b.repository, err = repositoryAround(ctx, append(own, ".")[0]); err != nil {
		return fmt.Errorf("find the Git repository of the inputs: %w", err)
	}
	for _, input := range own {
		if len(in.ValueFiles) == 0 && !b.holds(tree.Real(input)) {
			return fmt.Errorf("%q lies outside the repository, and so has no earlier version", input)
		}
	}
	if b.commit, err = b.repository.mergeBase(ctx, b.ref); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "podtailor-since-")
	if err != nil {
		return err
	}
	b.scratch = tree.Real(scratch)
	if err := b.repository.export(ctx, b.commit, b.copyOf(string(b.repository)), filepath.Join(b.scratch, ".index")); err != nil {
		return err
	}
	return errors.Join(b.copyIgnored(ctx, o), os.MkdirAll(b.copyOf(b.workDir), 0o700))
}

// Close removes the copy.
func (b *Base) Close() { _ = os.RemoveAll(b.scratch) }

func (b *Base) holds(abs string) bool { return tree.Within(string(b.repository), abs) }

func (b *Base) copyOf(abs string) string {
	return filepath.Join(b.scratch, strings.TrimPrefix(abs, filepath.VolumeName(abs)))
}

// copyIgnored gives the copy what Git ignores and no commit changes: rules, such
// as a snapshot that CI takes, and the built dependencies of unchanged charts.
// Ignored manifests stay out, lest what a change renders pass for old.
func (b *Base) copyIgnored(ctx context.Context, o check.Options) error {
	paths := slices.Concat(o.Rules, o.PostRender)
	for _, cluster := range o.Clusters {
		paths = append(paths, cluster.Rules...)
	}
	ignored := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}
	patterns := []string{":(glob)**/charts/*.tgz"}
	for _, path := range paths {
		if abs := tree.Real(path); b.holds(abs) {
			patterns = append(patterns, ":(literal)"+abs)
		}
	}
	files, err := b.repository.list(ctx, append(ignored, patterns...)...)
	for _, file := range files {
		abs := filepath.Join(string(b.repository), file)
		chart := filepath.Dir(filepath.Dir(abs))
		if filepath.Ext(file) == ".tgz" && (b.differs(filepath.Join(chart, "Chart.yaml")) || b.differs(filepath.Join(chart, "Chart.lock"))) {
			continue
		}
		// What cannot be read has been reported by the check of the work tree.
		if data, unread := os.ReadFile(abs); unread == nil && tree.Within(b.scratch, tree.Real(b.copyOf(abs))) {
			err = errors.Join(err, write(b.copyOf(abs), data))
		}
	}
	return err
}

func (b *Base) differs(abs string) bool {
	now, _ := os.ReadFile(abs)
	then, _ := os.ReadFile(b.copyOf(abs))
	return !bytes.Equal(now, then)
}

// Path returns what names the same file when the working directory is the
// copy's: the commit's version where the repository holds it, else the file itself.
func (b *Base) Path(path string) string {
	abs := tree.Real(path)
	switch {
	case path == "" || !exists(path) || !filepath.IsAbs(path) && b.holds(filepath.Join(b.workDir, path)):
		return path
	case b.holds(abs):
		return b.copyOf(abs)
	}
	return abs
}

// Has reports whether the commit has a file, or the file lies outside the repository.
func (b *Base) Has(path string) bool {
	abs := tree.Real(path)
	return !b.holds(abs) || exists(b.copyOf(abs))
}

// Options restates a command's options for the copy. Rules that the commit
// lacks are left out, so that what they refuse is new.
func (b *Base) Options(o check.Options) check.Options {
	in := &o.Inputs
	for _, rules := range []*[]string{&o.Rules, &o.PostRender} {
		*rules = slices.DeleteFunc(slices.Clone(*rules), func(path string) bool { return !b.Has(path) })
	}
	for _, paths := range []*[]string{&o.Rules, &o.PostRender, &in.Inputs, &in.ValueFiles} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			(*paths)[i] = b.Path(path)
		}
	}
	for _, pairs := range []*[]string{&in.Charts, &in.Checkouts, &in.SetFile} {
		*pairs = slices.Clone(*pairs)
		for i, pair := range *pairs {
			if name, path, _ := strings.Cut(pair, "="); b.Has(path) {
				(*pairs)[i] = name + "=" + b.Path(path)
			} else {
				(*pairs)[i] = name + "=" + tree.Real(path)
			}
		}
	}
	f := &in.Fetch
	for _, path := range []*string{&f.CacheDir, &f.CertFile, &f.KeyFile, &f.CAFile, &f.RegistryConfig, &f.RepositoryConfig} {
		if *path != "" {
			*path = tree.Real(*path)
		}
	}
	return o
}

// Judge runs a check with the copy's working directory, which is process-wide,
// and then marks in head what that check found too. If the commit cannot be
// checked, everything is new.
func (b *Base) Judge(ctx context.Context, head *check.Run, run func() (*check.Run, error)) error {
	if err := os.Chdir(b.copyOf(b.workDir)); err != nil {
		return err
	}
	before, failure := run()
	if err := errors.Join(os.Chdir(b.workDir), ctx.Err()); err != nil {
		return err
	}
	if failure != nil {
		before = &check.Run{}
		head.Result.Assumptions = append(head.Result.Assumptions, fmt.Sprintf("commit %.7s could not be checked, so every finding counts as new: %s", b.commit, b.asInWorkTree(failure.Error())))
	}
	b.compare(before, head)
	return nil
}

// asInWorkTree respells the absolute paths in a text from the copy.
func (b *Base) asInWorkTree(text string) string { return strings.ReplaceAll(text, b.scratch, "") }

package source

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Repository is a Git repository as an app names it.
type Repository struct {
	URL, Revision string
	// TagPrefix narrows a range of versions to the tags that start with it.
	TagPrefix string
	// Needs is a path in it, which helps to recognise the user's own checkout.
	Needs string
	// Likely says that there are other signs of it being that checkout.
	Likely bool
}

// Open returns a repository's files. For the repository being checked, home,
// they are those on disk, since the question is what happens once they are
// pushed. Only a commit, a version or another branch of it is fetched.
// Assumptions go to app.
func (e *Env) Open(ctx context.Context, home tree.Tree, r Repository, app *App) (tree.Tree, error) {
	if t, ok := e.checkout(home.Files, r.URL); ok {
		return t, nil
	}
	if strings.HasPrefix(r.URL, "oci://") {
		return e.Unpack(home.Files, fetch.Chart{Name: strings.TrimSuffix(r.URL, "/"), Version: r.Revision})
	}
	local, isLocal, certain := e.recognise(home, r)
	if isLocal && certain && !fetch.IsPinned(r.Revision) && !e.isOnDisk(ctx, home, r.Revision) {
		return e.otherBranch(ctx, home, r, app)
	}
	if isLocal && (!certain || !fetch.IsPinned(r.Revision)) {
		if !certain && r.URL != "" {
			app.Assumptions = append(app.Assumptions, fmt.Sprintf("%s is assumed to be the repository in %s", fetch.Redact(r.URL), local.Root))
		} else if !slices.Contains([]string{"", "HEAD", "main", "master"}, r.Revision) {
			app.Assumptions = append(app.Assumptions, fmt.Sprintf("the files in %s stand in for branch %s", local.Root, r.Revision))
		}
		return local, nil
	}
	fetched, err := e.Fetch(ctx, home.Files, r)
	switch {
	case err == nil:
		return fetched, nil
	case isLocal:
		app.Assumptions = append(app.Assumptions, fmt.Sprintf("revision %s of %s cannot be fetched; the files in %s stand in", r.Revision, fetch.Redact(r.URL), local.Root))
		return local, nil
	}
	return tree.Tree{}, err
}

// Fetch returns the files of a repository that is not the one being checked.
func (e *Env) Fetch(ctx context.Context, files *workspace.Files, r Repository) (tree.Tree, error) {
	if t, ok := e.checkout(files, r.URL); ok {
		return t, nil
	}
	files.Note(workspace.Server, "")
	dir, err := e.Client.Git(ctx, r.URL, r.Revision, r.TagPrefix)
	if err != nil {
		return tree.Tree{}, fmt.Errorf("%w\nhint: if you have that repository on disk, name it with --checkout URL=DIR", err)
	}
	return tree.Tree{Files: files, Root: dir, Remote: remoteName(r.URL)}, nil
}

func remoteName(url string) string {
	name := strings.TrimSuffix(fetch.Redact(url), "/")
	if !strings.Contains(name, "://") {
		return "ssh://" + name
	}
	return name
}

// Unpack returns the files of an OCI artifact.
func (e *Env) Unpack(files *workspace.Files, ref fetch.Chart) (tree.Tree, error) {
	if t, ok := e.checkout(files, ref.Name); ok {
		return t, nil
	}
	files.Note(workspace.Server, "")
	dir, err := e.Client.Artifact(ref)
	// A packed chart has a directory of its name at the top.
	if inner := filepath.Join(dir, path.Base(ref.Name)); err == nil && helm.IsChart(tree.Tree{Root: dir}, inner) {
		dir = inner
	}
	return tree.Tree{Files: files, Root: dir, Remote: fetch.Redact(ref.Name)}, err
}

// Download returns what is at a URL.
func (e *Env) Download(files *workspace.Files, url string) ([]byte, error) {
	files.Note(workspace.Server, "")
	return e.Client.File(url)
}

func (e *Env) checkout(files *workspace.Files, url string) (tree.Tree, bool) {
	for _, given := range slices.Sorted(maps.Keys(e.Checkouts)) {
		if sameRepository(given, url) {
			return tree.Tree{Files: files, Root: filepath.Clean(e.Checkouts[given])}, true
		}
	}
	return tree.Tree{}, false
}

// recognise goes by the checkout's remotes. Without any, it goes by whether the
// needed path is there.
func (e *Env) recognise(home tree.Tree, r Repository) (local tree.Tree, isLocal, certain bool) {
	remotes, _ := e.remotes.Get(home.Root, func() ([]string, error) { return remotesOf(home.Root), nil })
	if slices.ContainsFunc(remotes, func(url string) bool { return sameRepository(url, r.URL) }) {
		return home, true, true
	}
	sameName := func(url string) bool { return path.Base(normalURL(url)) == path.Base(normalURL(r.URL)) }
	if len(remotes) > 0 && r.URL != "" {
		// A fork or a mirror keeps the name.
		return home, slices.ContainsFunc(remotes, sameName) && home.Has(filepath.Join(home.Root, r.Needs)), false
	}
	if filepath.Clean("/"+r.Needs) == filepath.Clean("/") {
		// Every repository has a root, so that proves nothing.
		return home, r.URL == "" || r.Likely || sameName(filepath.ToSlash(tree.Real(home.Root))), false
	}
	candidates := []tree.Tree{home}
	if home.Guessed && tree.Within(tree.Real("."), tree.Real(home.Root)) {
		candidates = append(candidates, tree.Tree{Files: home.Files, Root: ".", Guessed: true})
	}
	for _, t := range candidates {
		if tree.Real(t.Root) != tree.Real(home.Root) {
			e.Client.Results().Spoil() // The answer lies outside the inputs.
		}
		// A path that climbs out is refused in the same words wherever it is.
		if needed := filepath.Join(t.Root, r.Needs); t.Has(needed) || t.Check(needed) != nil {
			return t, true, false
		}
	}
	return home, r.URL == "" || r.Likely || sameName(filepath.ToSlash(tree.Real(home.Root))), false
}

var remoteLine = regexp.MustCompile(`(?m)^\s*url\s*=\s*(\S+)`)

// remotesOf lists the servers that a work tree's remotes name.
func remotesOf(root string) []string {
	_, dir := gitDirs(root)
	config, _ := os.ReadFile(filepath.Join(dir, "config"))
	var urls []string
	for section := range strings.SplitSeq(string(config), "[") {
		if m := remoteLine.FindStringSubmatch(section); m != nil && strings.HasPrefix(section, "remote ") && fetch.IsGitURL(m[1]) {
			urls = append(urls, m[1])
		}
	}
	return urls
}

var urlPrefix = regexp.MustCompile(`^(?:\w+://)?(?:[^/@]*@)?`)

// normalURL is the same for a repository's HTTPS and SSH addresses.
func normalURL(url string) string {
	url = strings.Replace(urlPrefix.ReplaceAllString(strings.ToLower(url), ""), ":", "/", 1)
	return strings.TrimSuffix(strings.TrimSuffix(url, "/"), ".git")
}

func sameRepository(a, b string) bool { return normalURL(a) == normalURL(b) }

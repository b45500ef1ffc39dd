package kustomize

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/tree"
)

type remote struct {
	url, revision, path string
	isFile              bool
}

var (
	remotePrefix = regexp.MustCompile(`^(?:git::)?(?:\w+://|[\w.-]+@[\w.-]+:|github\.com[/:])`)
	// Without a marker, a repository is the host and two more segments.
	repositoryEnd = regexp.MustCompile(`^((?:\w+://)?.+?(?:\.git|/_git/[^/]+))(?:/+|$)(.*)|^((?:\w+://)?.*?[^:/])//(.*)|^((?:\w+://[^/]+/|[^/:]+[/:])[^/]+/[^/]+)/?(.*)`)
)

// parseRemote reads Kustomize's spelling of a remote file or base.
func parseRemote(entry string) (remote, bool) {
	if !remotePrefix.MatchString(entry) {
		return remote{}, false
	}
	address, query, _ := strings.Cut(strings.TrimPrefix(entry, "git::"), "?")
	options, _ := url.ParseQuery(query)
	r := remote{url: address, revision: cmp.Or(options.Get("ref"), options.Get("version"))}
	if m := repositoryEnd.FindStringSubmatch(address); m != nil {
		r.url, r.path = m[1]+m[3]+m[5], m[2]+m[4]+m[6]
	}
	if rest, ok := strings.CutPrefix(r.url, "github.com"); ok && rest != "" {
		r.url = "https://github.com/" + rest[1:]
	}
	extension := filepath.Ext(address)
	r.isFile = fetch.IsURL(entry) && r.revision == "" && (tree.IsManifest(address) || slices.Contains([]string{".env", ".txt", ".conf", ".properties"}, extension))
	return r, true
}

// Package image reads the names of container images, and moves them between
// registries.
package image

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/api/v1alpha1"
)

// DockerHub is the registry of a name that has none.
const DockerHub = "docker.io"

// Split gives an image's registry and the rest of its name, as a container runtime
// reads them: nginx:1.27 is library/nginx:1.27 at docker.io.
func Split(name string) (registry, rest string) {
	registry, rest, found := strings.Cut(name, "/")
	if !found || !strings.ContainsAny(registry, ".:") && registry != "localhost" && registry == strings.ToLower(registry) {
		registry, rest = DockerHub, name
	}
	if registry == "index."+DockerHub {
		registry = DockerHub
	}
	if registry == DockerHub && !strings.Contains(rest, "/") {
		rest = "library/" + rest
	}
	return registry, rest
}

const host = `localhost(:[0-9]+)?|[a-z0-9-]+((\.[a-z0-9-]+)+(:[0-9]+)?|:[0-9]+)`

var (
	from = regexp.MustCompile(`^(\*|` + host + `)$`)
	to   = regexp.MustCompile(`^(` + host + `)(/[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*)*$`)
)

// CheckMirror refuses a mirror that would match no image, or give an invalid name.
func CheckMirror(m v1alpha1.Mirror) error {
	const longest = 253
	if !from.MatchString(m.From) || len(m.From) > longest {
		return fmt.Errorf("%q is not a registry's host, such as docker.io, or *", m.From)
	}
	if !to.MatchString(m.To) || len(m.To) > longest {
		return fmt.Errorf("%q is not a registry's host with an optional path, such as registry.example.com/hub", m.To)
	}
	return nil
}

// Mirror returns an image's name at the first mirror of its registry, else at the
// first of *, and that mirror's position. The position is -1 for an image that no
// mirror takes, or that is already at one; * leaves all of a mirror's host alone.
func Mirror(name string, mirrors []v1alpha1.Mirror) (string, int) {
	registry, rest := Split(name)
	if name == "" || slices.ContainsFunc(mirrors, func(m v1alpha1.Mirror) bool { return strings.HasPrefix(registry+"/"+rest, m.To+"/") }) {
		return name, -1
	}
	i := slices.IndexFunc(mirrors, func(m v1alpha1.Mirror) bool { return m.From == registry })
	if i < 0 && !slices.ContainsFunc(mirrors, func(m v1alpha1.Mirror) bool { return strings.HasPrefix(m.To, registry+"/") }) {
		i = slices.IndexFunc(mirrors, func(m v1alpha1.Mirror) bool { return m.From == "*" })
	}
	if i < 0 {
		return name, -1
	}
	return mirrors[i].To + "/" + rest, i
}

// Package config reads .podtailor.yaml, whose JSON schema is in schemas/.
//
// A config that podtailor finds by itself is part of the repository being
// checked, and so may name no file outside its own directory.
package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/image"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/waiver"
	"podtailor.dev/podtailor/internal/workspace"
)

// FileName is the name under which a config is found.
const FileName = ".podtailor.yaml"

const version = 1

// Config is a repository's settings. Its paths are ready to open.
type Config struct {
	// Version is the format's. A file without one has version 1.
	Version     int      `json:"version,omitempty"`
	Inputs      []string `json:"inputs,omitempty"`
	Namespace   string   `json:"namespace,omitempty"`
	KubeVersion string   `json:"kubeVersion,omitempty"`
	APIVersions []string `json:"apiVersions,omitempty"`
	// HelmVersion is 3 or 4, as a number or as text.
	HelmVersion intstr.IntOrString `json:"helmVersion,omitzero"`
	// Apps are what is installed from outside the repository.
	Apps []App `json:"apps,omitempty"`
	// Exclude holds patterns in gitignore's syntax, relative to Dir.
	Exclude []string `json:"exclude,omitempty"`
	// File is where it was read from, and Dir is that file's directory.
	File string `json:"-"`
	Dir  string `json:"-"`
	// Charts maps the name of a remote chart to a local one that stands in for it.
	Charts map[string]string `json:"charts,omitempty"`
	// The embedded settings hold for every cluster.
	Cluster
	// Clusters adds settings for the clusters whose names match a pattern.
	Clusters   map[string]Cluster           `json:"clusters,omitempty"`
	PostRender []string                     `json:"postRender,omitempty"`
	AssumePass []string                     `json:"assumePass,omitempty"`
	Sizes      map[string]resource.Quantity `json:"sizes,omitempty"`
	// Mirrors maps a registry, or *, to the one that fix may move its images to.
	Mirrors  map[string]string `json:"mirrors,omitempty"`
	Ignore   []waiver.Ignore   `json:"ignore,omitempty"`
	Baseline string            `json:"baseline,omitempty"`
}

// App is a chart, overlay, directory or file, and how it is installed.
type App struct {
	Path        string   `json:"path"`
	Values      []string `json:"values,omitempty"`
	ReleaseName string   `json:"releaseName,omitempty"`
	Namespace   string   `json:"namespace,omitempty"`
	Cluster     string   `json:"cluster,omitempty"`
}

// Cluster is what differs from one cluster to the next.
type Cluster struct {
	Rules     []string          `json:"rules,omitempty"`
	Producers map[string]string `json:"producers,omitempty"`
}

// Find reads the config of the only input when that is a directory that has one,
// else that of the working directory. Without either it returns an empty one.
func Find(files *workspace.Files, inputs []string) (*Config, error) {
	dirs := []string{"."}
	if len(inputs) == 1 {
		dirs = []string{inputs[0], "."}
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, FileName)
		if _, err := os.Lstat(path); err == nil {
			return load(files, path, true)
		}
	}
	return &Config{}, nil
}

// Load reads a config that the user named.
func Load(files *workspace.Files, path string) (*Config, error) { return load(files, path, false) }

func load(files *workspace.Files, path string, confined bool) (*Config, error) {
	c, err := read(files, path, confined)
	if err != nil {
		return nil, fmt.Errorf("read config %q: %w", path, err)
	}
	return c, nil
}

func read(files *workspace.Files, path string, confined bool) (*Config, error) {
	dir := filepath.Dir(path)
	if confined && escapes(dir, FileName) {
		return nil, errors.New("it is a link that leads out of its directory")
	}
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	c := &Config{Version: version, File: path, Dir: dir}
	doc, err := manifest.ReadStrict(path, data, c)
	if err != nil {
		return nil, err
	}
	var errs []error
	fail := func(at fieldpath.Path, problem string) {
		errs = append(errs, fmt.Errorf("line %d: %s %s", doc.Locate(at).Line, at, problem))
	}
	if c.Version != version {
		fail(fieldpath.Keys("version"), fmt.Sprintf("is %d, and this podtailor reads version %d", c.Version, version))
	}
	if _, stated := doc.Object["helmVersion"]; stated && c.HelmVersion.IntValue() != 3 && c.HelmVersion.IntValue() != 4 {
		fail(fieldpath.Keys("helmVersion"), "must be 3 or 4")
	}
	for _, from := range slices.Sorted(maps.Keys(c.Mirrors)) {
		if err := image.CheckMirror(v1alpha1.Mirror{From: from, To: c.Mirrors[from]}); err != nil {
			fail(fieldpath.Keys("mirrors", from), "is invalid: "+err.Error())
		}
	}
	for i, app := range c.Apps {
		if app.Path == "" {
			fail(fieldpath.Keys("apps").Index(i), "needs a path")
			c.Apps[i].Path = "."
		}
	}
	for i, ignore := range c.Ignore {
		if err := ignore.Validate(); err != nil {
			fail(fieldpath.Keys("ignore").Index(i), err.Error())
		}
	}
	c.eachPath(func(at fieldpath.Path, name string) string {
		if confined && escapes(dir, name) {
			fail(at, "leads out of the config's directory; pass the file with --config to allow that")
		} else if confined {
			if link := linkOut(dir, filepath.Join(dir, name), at[0].Key); link != "" {
				fail(at, fmt.Sprintf("holds the link %q, which leads out of the config's directory; pass the file with --config to allow that", link))
			}
		}
		if filepath.IsAbs(name) || strings.Contains(name, "://") {
			return name
		}
		return filepath.Join(dir, name)
	})
	return c, errors.Join(errs...)
}

// eachPath replaces every file name in the config by what resolve makes of it.
func (c *Config) eachPath(resolve func(at fieldpath.Path, name string) string) {
	list := func(at fieldpath.Path, names []string) {
		for i, name := range names {
			names[i] = resolve(at.Index(i), name)
		}
	}
	list(fieldpath.Keys("inputs"), c.Inputs)
	for i, app := range c.Apps {
		at := fieldpath.Keys("apps").Index(i)
		c.Apps[i].Path = resolve(at.Key("path"), app.Path)
		list(at.Key("values"), app.Values)
	}
	list(fieldpath.Keys("rules"), c.Rules)
	list(fieldpath.Keys("postRender"), c.PostRender)
	for _, name := range slices.Sorted(maps.Keys(c.Clusters)) {
		list(fieldpath.Keys("clusters", name, "rules"), c.Clusters[name].Rules)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Charts)) {
		c.Charts[name] = resolve(fieldpath.Keys("charts", name), c.Charts[name])
	}
	if c.Baseline != "" {
		c.Baseline = resolve(fieldpath.Keys("baseline"), c.Baseline)
	}
}

// escapes reports whether name leads out of dir, by its spelling or by a link.
func escapes(dir, name string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return true
	}
	defer root.Close()
	_, err = root.Stat(name)
	return !filepath.IsLocal(name) || err != nil && !errors.Is(err, os.ErrNotExist)
}

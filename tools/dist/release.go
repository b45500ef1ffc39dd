package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"podtailor.dev/podtailor/tools/internal/licences"
)

const (
	out         = "dist"
	imageLayout = "bin/podtailor-webhook-image"
)

var (
	cli     = licences.Program{Module: ".", Package: "./cmd/podtailor"}
	kyverno = licences.Program{Module: "kyverno", Package: "."}
	webhook = licences.Program{Module: ".", Package: "./cmd/podtailor-webhook"}
)

type release struct {
	version   string // semantic, without a v
	url       string
	platforms []platform
}

// semantic returns a version that Helm and krew accept. Before the first tag,
// git describes a commit by its hash alone.
func semantic(described string) string {
	if v, err := semver.StrictNewVersion(strings.TrimPrefix(described, "v")); err == nil {
		return v.String()
	}
	return "0.0.0-dev-" + regexp.MustCompile(`[^0-9A-Za-z-]`).ReplaceAllString(described, "-")
}

func (r release) write() error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var linux []platform
	for _, p := range r.platforms {
		if err := r.writePrograms(p); err != nil {
			return err
		}
		if err := r.writeHelmPlugin(p); err != nil {
			return err
		}
		if p.OS == "linux" {
			linux = append(linux, p)
		}
	}
	if len(linux) > 0 {
		if err := r.writeImage(linux); err != nil {
			return err
		}
	}
	if err := r.writeChart(); err != nil {
		return err
	}
	if err := r.writeKrew(); err != nil {
		return err
	}
	return writeChecksums()
}

func (r release) archiveName(p platform) string {
	return fmt.Sprintf("podtailor_%s_%s_%s%s", r.version, p.OS, p.Arch, p.extension())
}

func (r release) writePrograms(p platform) error {
	entries, err := licenceEntries("", []platform{p}, cli, kyverno)
	if err != nil {
		return err
	}
	for _, name := range []string{"podtailor", "podtailor-kyverno"} {
		e, err := programEntry("", p, name)
		if err != nil {
			return err
		}
		entries = append(entries, e)
	}
	return writeArchive(filepath.Join(out, r.archiveName(p)), entries)
}

// writeHelmPlugin packs what `make helm-plugin` assembles, for any platform.
// Helm reads a tar.gz on all of them, and takes the directory to look in from
// the file's name: the part before the version.
func (r release) writeHelmPlugin(p platform) error {
	const directory = "podtailor/"
	entries, err := licenceEntries(directory, []platform{p}, cli)
	if err != nil {
		return err
	}
	executable, err := programEntry(directory+"bin/", p, "podtailor")
	if err != nil {
		return err
	}
	manifest, err := os.ReadFile("packaging/helm-plugin/plugin.yaml")
	if err != nil {
		return err
	}
	manifest = regexp.MustCompile(`(?m)^version: .*$`).ReplaceAllLiteral(manifest, []byte("version: "+r.version))
	name := fmt.Sprintf("podtailor-%s-helm-plugin_%s_%s.tar.gz", r.version, p.OS, p.Arch)
	return writeArchive(filepath.Join(out, name), append(entries, executable, entry{directory + "plugin.yaml", 0o644, manifest}))
}

// writeImage packs the OCI layout of `make image`, which may hold other files.
func (r release) writeImage(platforms []platform) error {
	entries, err := licenceEntries("", platforms, webhook)
	if err != nil {
		return err
	}
	layout := os.DirFS(imageLayout)
	err = fs.WalkDir(layout, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(layout, name)
		entries = append(entries, entry{name, 0o644, data})
		return err
	})
	if err != nil {
		return fmt.Errorf("read %s: %w", imageLayout, err)
	}
	return writeArchive(filepath.Join(out, fmt.Sprintf("podtailor-webhook-image_%s.tar.gz", r.version)), entries)
}

func licenceEntries(directory string, platforms []platform, programs ...licences.Program) ([]entry, error) {
	var targets []string
	for _, p := range platforms {
		targets = append(targets, p.OS+"/"+p.Arch)
	}
	files, err := licences.Gather(targets, programs...)
	var entries []entry
	for _, f := range files {
		entries = append(entries, entry{directory + f.Name, 0o644, f.Text})
	}
	return entries, err
}

func programEntry(directory string, p platform, name string) (entry, error) {
	data, err := os.ReadFile(filepath.Join("bin", p.OS, p.Arch, p.executable(name)))
	return entry{directory + p.executable(name), 0o755, data}, err
}

// writeChecksums lists every file as sha256sum does.
func writeChecksums() error {
	const name = "checksums.txt"
	files, err := os.ReadDir(out)
	if err != nil {
		return err
	}
	var list []byte
	for _, file := range files {
		if file.Name() == name {
			continue
		}
		sum, err := checksum(file.Name())
		if err != nil {
			return err
		}
		list = fmt.Appendf(list, "%s  %s\n", sum, file.Name())
	}
	return os.WriteFile(filepath.Join(out, name), list, 0o644)
}

func checksum(name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(out, name))
	return fmt.Sprintf("%x", sha256.Sum256(data)), err
}

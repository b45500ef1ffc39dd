package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"podtailor.dev/podtailor/tools/internal/licences"
)

const (
	executable = "podtailor-webhook"
	// The slash makes it a directory in a tar file.
	licenceDirectory = "licenses/"
)

func pack(builds []string) (v1.ImageIndex, error) {
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, build := range builds {
		target, file, _ := strings.Cut(build, "=")
		system, architecture, _ := strings.Cut(target, "/")
		if system == "" || architecture == "" || file == "" {
			return nil, fmt.Errorf("%q is not OS/ARCH=FILE", build)
		}
		platform := &v1.Platform{OS: system, Architecture: architecture}
		image, err := imageOf(platform, file)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	return index, nil
}

func imageOf(platform *v1.Platform, file string) (v1.Image, error) {
	texts, err := licences.Gather([]string{platform.String()}, licences.Program{Module: ".", Package: "./cmd/" + executable})
	if err != nil {
		return nil, err
	}
	layer, err := layerOf(file, texts)
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture,
		RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + executable},
			// A number, so that the kubelet can tell that it is not root.
			User:   "65532:65532",
			Labels: map[string]string{"org.opencontainers.image.title": executable, "org.opencontainers.image.licenses": "Apache-2.0"},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

func layerOf(file string, texts []licences.File) (v1.Layer, error) {
	binary, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	add := func(name string, mode int64, content []byte) {
		if err == nil {
			err = w.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(content))})
		}
		if err == nil {
			_, err = w.Write(content)
		}
	}
	add(executable, 0o555, binary)
	add(licenceDirectory, 0o555, nil)
	for _, f := range texts {
		add(licenceDirectory+f.Name, 0o444, f.Text)
	}
	if err = errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(archive.Bytes())), nil
	}, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}

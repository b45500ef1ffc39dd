// Command image packs builds of podtailor-webhook into an image for several
// platforms, with no base image and no Docker daemon. It runs in the repository's
// root, to find the licences. The same binaries give the same digest.
//
//	image -push REGISTRY/NAME:TAG linux/amd64=FILE linux/arm64=FILE
//	image -layout DIRECTORY linux/amd64=FILE
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

func main() {
	push := flag.String("push", "", "push to this `reference`, with the credentials of docker login")
	directory := flag.String("layout", "", "write an OCI layout to this `directory`")
	flag.Parse()
	written, err := run(*push, *directory, flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
	fmt.Println(written)
}

// run returns where the image went, with its digest.
func run(push, directory string, builds []string) (string, error) {
	if (push == "") == (directory == "") || len(builds) == 0 {
		return "", errors.New("give one of -push and -layout, then OS/ARCH=FILE for each platform")
	}
	index, err := pack(builds)
	if err != nil {
		return "", err
	}
	digest, err := index.Digest()
	if err != nil {
		return "", err
	}
	if directory != "" {
		_, err = layout.Write(directory, index)
		return directory + "@" + digest.String(), err
	}
	// Strict, so that a missing registry or tag is not taken for a public default.
	tag, err := name.NewTag(push, name.StrictValidation)
	if err != nil {
		return "", fmt.Errorf("%q is not REGISTRY/NAME:TAG", push)
	}
	return push + "@" + digest.String(), remote.WriteIndex(tag, index, remote.WithAuthFromKeychain(authn.DefaultKeychain))
}

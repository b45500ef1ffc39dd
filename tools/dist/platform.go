package main

import (
	"fmt"
	"strings"
)

// platform is a GOOS and a GOARCH.
type platform struct{ OS, Arch string }

func parsePlatform(text string) (platform, error) {
	parts := strings.Split(text, "/")
	if len(parts) != 2 || parts[0] == "" || parts[1] == "" {
		return platform{}, fmt.Errorf("%q is not OS/ARCH", text)
	}
	return platform{parts[0], parts[1]}, nil
}

// executable is a program's file name.
func (p platform) executable(program string) string {
	if p.OS == "windows" {
		return program + ".exe"
	}
	return program
}

// extension is that of the archives which the platform's users can open.
func (p platform) extension() string {
	if p.OS == "windows" {
		return ".zip"
	}
	return ".tar.gz"
}

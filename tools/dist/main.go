// Command dist packs a release into dist/ from the programs that `make dist` has
// built into bin/OS/ARCH. It runs in the repository's root. The same files give
// the same bytes, whoever owns them and whenever they were written.
//
//	dist -version v1.2.3 -url https://example.com/v1.2.3 linux/amd64 windows/arm64
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

func main() {
	version := flag.String("version", "devel", "the `release`, as git describes it")
	url := flag.String("url", "", "the `URL` under which the files will be served")
	flag.Parse()
	if err := run(*version, *url, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(version, url string, targets []string) error {
	if url == "" || len(targets) == 0 {
		return errors.New("give -url, then OS/ARCH for each platform")
	}
	r := release{version: semantic(version), url: url}
	for _, target := range targets {
		p, err := parsePlatform(target)
		if err != nil {
			return err
		}
		r.platforms = append(r.platforms, p)
	}
	return r.write()
}

//go:build !unix

package fetch

import "os/exec"

// stopAsGroup has nothing to do, since Ctrl-C reaches every process of a console.
func stopAsGroup(*exec.Cmd) {}

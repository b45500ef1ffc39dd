// Package version tells which release of podtailor is running.
package version

import "runtime/debug"

// release is set by the linker in released builds.
var release string

// String is the release, else the module version that `go install` recorded,
// else "devel".
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

package source

import (
	"os"
	"path/filepath"
	"regexp"

	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*(.*\S)`)

// CheckSubmodules leaves dir undecided when it lies in a submodule that is not
// checked out, or, if what is below counts, holds one. It would pass for empty.
func CheckSubmodules(t tree.Tree, dir string, below bool) error {
	config, _ := t.Read(filepath.Join(t.Root, ".gitmodules"))
	for _, m := range submodulePath.FindAllStringSubmatch(string(config), -1) {
		module, at := tree.Real(filepath.Join(t.Root, m[1])), tree.Real(dir)
		if !tree.Within(module, at) && (!below || !tree.Within(at, module)) {
			continue
		}
		t.Files.Note(workspace.Listing, module)
		if entries, _ := os.ReadDir(module); len(entries) == 0 {
			return Undecided("it needs the Git submodule %s, which is not checked out", m[1])
		}
	}
	return nil
}

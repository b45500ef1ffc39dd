package route

import (
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/workspace"
)

// Scope is how much of the user's files the command is about. Its paths are real ones.
type Scope struct {
	files *workspace.Files
	// inputs are what the command line names, and workTrees the Git work trees around those.
	inputs, workTrees []string
}

// NewScope returns the scope of some inputs.
func NewScope(files *workspace.Files, inputs []string) Scope {
	s := Scope{files: files}
	for _, input := range inputs {
		s.inputs = append(s.inputs, files.Real(input))
		if root, found := workspace.WorkTree(filepath.Clean(input)); found {
			s.workTrees = append(s.workTrees, files.Real(root))
		}
	}
	return s
}

// Holds reports whether a file is one of the inputs, or lies in one.
func (s Scope) Holds(file string) bool { return s.inAny(s.inputs, file) }

// KnowsReaders reports whether all apps that read a file can be found.
func (s Scope) KnowsReaders(file string) bool { return s.Holds(file) || s.inAny(s.workTrees, file) }

func (s Scope) inAny(dirs []string, file string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return workspace.Within(dir, s.files.Real(file)) })
}

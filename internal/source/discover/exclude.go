package discover

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"podtailor.dev/podtailor/internal/source/tree"
)

// exclusions are the patterns of one scan, the strongest last.
type exclusions struct{ patterns []*exclusion }

type exclusion struct {
	gitignore.Pattern
	text string
	// dir is the absolute directory that it is relative to. With alsoScanned, so is
	// the one that is scanned.
	dir               string
	alsoScanned, used bool
}

func newExclusions(o Options) *exclusions {
	x := &exclusions{}
	for _, given := range []Exclude{o.MoreExclude, {Patterns: o.Exclude}} {
		dir, _ := filepath.Abs(given.Dir)
		for _, text := range given.Patterns {
			// Shells complete a path with ./, which means nothing to gitignore.
			pattern := text
			if strings.HasPrefix(strings.TrimPrefix(text, "!"), "./") {
				pattern = strings.Replace(text, "./", "/", 1)
			}
			x.patterns = append(x.patterns, &exclusion{Pattern: gitignore.ParsePattern(pattern, nil), text: text, dir: dir, alsoScanned: given.Dir == ""})
		}
	}
	return x
}

func (x *exclusions) match(e tree.Entry) (excluded bool) {
	for _, pattern := range x.patterns {
		var names []string
		path, _ := filepath.Abs(e.Path)
		if below, err := filepath.Rel(pattern.dir, path); err == nil && filepath.IsLocal(below) {
			names = append(names, filepath.ToSlash(below))
		}
		if pattern.alsoScanned {
			names = append(names, e.Name)
		}
		for _, name := range names {
			steps := strings.Split(name, "/")
			// What the command line names is scanned, even if it lies in an excluded directory.
			scanned := steps[:max(0, len(steps)-1-strings.Count(e.Name, "/"))]
			if len(scanned) > 0 && pattern.Match(scanned, true) != gitignore.NoMatch {
				pattern.used = true
			} else if outcome := pattern.Match(steps, e.Info.IsDir()); outcome != gitignore.NoMatch {
				pattern.used, excluded = true, outcome == gitignore.Exclude
			}
		}
	}
	return excluded
}

// unused returns a note for each pattern that matched nothing. Those of the config
// count only if its whole directory was scanned.
func (x *exclusions) unused(inputs []string) []string {
	var notes []string
	for _, pattern := range x.patterns {
		whole := slices.ContainsFunc(inputs, func(input string) bool { return tree.Within(tree.Real(input), tree.Real(pattern.dir)) })
		if !pattern.used && (pattern.alsoScanned || whole) {
			notes = append(notes, fmt.Sprintf("the exclude %q matches nothing", pattern.text))
		}
	}
	return notes
}

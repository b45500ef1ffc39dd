package discover

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// candidate is a path among the inputs that a source recognises. It can be checked
// by itself, unless an app turns out to be made from it.
type candidate struct {
	source.Target
	source  source.Source
	outline source.Outline
	// real is the same for every spelling of the path. That of an environment is its
	// values file's.
	real string
	// input is the directory in which it was met, if the command line does not name it.
	input string
	// installed says that the config names it, and environment that it is a chart
	// with one of its values files.
	installed, environment bool
}

// scan is all that the inputs hold.
type scan struct {
	loader     *Loader
	candidates []*candidate
	// remarks are apps that only carry an error or a note about an input.
	remarks []*source.App
}

func (l *Loader) scan(files *workspace.Files) *scan {
	s, excluded := &scan{loader: l}, newExclusions(l.options)
	covered, named := map[string]bool{}, map[string]bool{}
	for _, installed := range l.options.Installed {
		if !l.loads(installed) {
			continue
		}
		found := s.input(source.Target{Path: installed.Path, Cluster: installed.Cluster, Install: installed.Install}, files, excluded)
		if top := slices.IndexFunc(found, func(c *candidate) bool { return c.outline.Path == filepath.Clean(installed.Path) }); top >= 0 {
			found = found[top : top+1]
		}
		if len(found) > 0 && len(installed.Values) > 0 && (len(found) > 1 || found[0].outline.Kind != source.KindChart) {
			s.fail(installed.Path, fmt.Errorf("the config gives values for %q, which is not a chart", installed.Path))
		}
		for _, c := range found {
			c.installed, c.input, covered[c.real] = true, "", covered[c.real] || !l.replaces(installed)
		}
		s.requireSomething(installed.Path, found)
		s.candidates = append(s.candidates, found...)
	}
	var lone []string
	for _, input := range l.options.Inputs {
		found := s.input(source.Target{Path: input, Direct: true}, files, excluded)
		if len(found) == 1 && found[0].input == "" && input != workspace.Stdin {
			lone = append(lone, input)
		} else {
			s.requireSomething(input, found)
		}
		for _, c := range found {
			// The whole work tree has every environment of a chart, whichever the command line names.
			if !covered[c.real] || named[c.real] && l.whole && c.input != "" && len(c.outline.Environments) > 0 {
				covered[c.real], named[c.real], s.candidates = true, c.Direct, append(s.candidates, l.environments(c)...)
			} else if c.input != "" {
				s.noteUnlisted(c)
			}
		}
	}
	// An empty file is in order beside others that are not.
	for _, input := range lone {
		s.requireSomething(input, s.candidates)
	}
	if notes := excluded.unused(l.options.Inputs); len(notes) > 0 {
		s.remarks = append(s.remarks, &source.App{Route: source.Manifests, Assumptions: notes})
	}
	return s
}

// replaces reports whether values on the command line stand for an entry of the config.
func (l *Loader) replaces(installed Installed) bool {
	return l.options.chartFlags().HasValues() && slices.ContainsFunc(l.options.Inputs, func(input string) bool { return l.real(input) == l.real(installed.Path) })
}

// loads reports whether an entry of the config is among the inputs.
func (l *Loader) loads(installed Installed) bool {
	at := l.real(installed.Path)
	if l.replaces(installed) && !l.whole {
		return false
	}
	return l.options.AllInstalled || slices.ContainsFunc(l.options.Inputs, func(input string) bool { return tree.Within(l.real(input), at) })
}

// noteUnlisted names the environments of a chart that the config's entries for it
// lack, since one that is added later would go unchecked without a word.
func (s *scan) noteUnlisted(c *candidate) {
	l, listed := s.loader, map[string]bool{}
	for _, installed := range l.options.Installed {
		if len(c.outline.Environments) > 0 && l.real(installed.Path) == c.real {
			listed[c.real] = true
			for _, file := range installed.Values {
				listed[l.real(file)] = true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Values(c.outline.Environments)) {
		if listed[c.real] && !listed[l.real(file)] {
			note := fmt.Sprintf("%s is not checked, since none of the config's apps has it", file)
			s.remarks = append(s.remarks, &source.App{Route: source.Manifests, Assumptions: []string{note}})
		}
	}
}

// requireSomething fails an input that holds nothing, since that must not pass for
// a clean result.
func (s *scan) requireSomething(input string, found []*candidate) {
	failed := func(app *source.App) bool { return app.Path == input }
	if !slices.ContainsFunc(found, func(c *candidate) bool { return !c.outline.Empty }) && !slices.ContainsFunc(s.remarks, failed) {
		s.fail(input, fmt.Errorf("read %q: it holds no manifest, chart or kustomization", input))
	}
}

func (s *scan) fail(path string, err error) {
	s.remarks = append(s.remarks, &source.App{Kind: source.KindManifests, Path: path, Route: source.Manifests, Namespace: s.loader.env.Namespace, Err: err})
}

// input lists the candidates of one input.
func (s *scan) input(t source.Target, files *workspace.Files, excluded *exclusions) []*candidate {
	info, err := os.Stat(t.Path)
	around := "."
	switch {
	case err != nil && !t.Direct:
		s.fail(t.Path, fmt.Errorf("read %q: %w", t.Path, errors.Unwrap(err)))
		return nil
	case err != nil:
	case info.IsDir():
		t.IsDir, around = true, t.Path
	case info.Mode().IsRegular():
		around = filepath.Dir(t.Path)
	}
	if t.Home = tree.Around(files, around); !t.Direct && t.Home.Guessed && tree.Within(tree.Real("."), tree.Real(around)) {
		t.Home.Root = "."
	}
	if c := s.loader.recognise(&candidate{Target: t}); c.source != nil {
		return []*candidate{c}
	}
	if !t.IsDir {
		return nil
	}
	return s.directory(t, excluded)
}

func (s *scan) directory(top source.Target, excluded *exclusions) []*candidate {
	var found []*candidate
	dir := filepath.Clean(top.Path)
	err := top.Home.Walk(dir, func(e tree.Entry) error {
		c := &candidate{Target: top, input: dir}
		c.Path, c.IsDir, c.Direct = e.Path, e.Info.IsDir(), false
		if name := e.Info.Name(); strings.HasPrefix(name, ".") || name == "node_modules" || excluded.match(e) {
			return fs.SkipDir
		}
		if found = append(found, c); c.IsDir && s.loader.recognise(c).source != nil {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		s.fail(top.Path, err)
	}
	inParallel(found, func(c *candidate) {
		if !c.IsDir {
			s.loader.recognise(c)
		}
	})
	found = slices.DeleteFunc(found, func(c *candidate) bool { return c.source == nil })
	for _, c := range found {
		// The command line names an overlay by its directory.
		if c.outline.Path == dir {
			c.input, c.Direct = "", top.Direct
		}
	}
	return found
}

// recognise fills in what a source tells of the candidate, and returns it.
func (l *Loader) recognise(c *candidate) *candidate {
	if c.source, c.outline = recognise(l.sources, c.Target); c.source != nil {
		c.outline.Path = cmp.Or(c.outline.Path, c.Path)
		if c.real = l.real(c.Path); c.outline.Kind == source.KindChart {
			c.real = l.real(c.outline.Path)
		}
	}
	return c
}

// environments returns a chart of apps that was met in a directory once for each
// of its values files, and any other candidate as it is.
func (l *Loader) environments(c *candidate) []*candidate {
	if c.input == "" || len(c.outline.Environments) == 0 {
		return []*candidate{c}
	}
	var all []*candidate
	for _, name := range slices.Sorted(maps.Keys(c.outline.Environments)) {
		one, file := *c, c.outline.Environments[name]
		one.Cluster, one.Install.Values, one.real, one.environment = name, []string{file}, l.real(file), true
		all = append(all, &one)
	}
	return all
}

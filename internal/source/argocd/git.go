package argocd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/gobwas/glob"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
)

type gitGenerator struct {
	RepoURL         string            `json:"repoURL"`
	Revision        string            `json:"revision"`
	Directories     []pathPattern     `json:"directories"`
	Files           []pathPattern     `json:"files"`
	PathParamPrefix string            `json:"pathParamPrefix"`
	Values          map[string]string `json:"values"`
}

type pathPattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

// fixed is the pattern up to its first wildcard.
func (p pathPattern) fixed() string {
	fixed := strings.TrimPrefix(path.Clean("/"+p.Path), "/")
	if i := strings.IndexAny(fixed, `*?[{\`); i >= 0 {
		return fixed[:i]
	}
	return fixed
}

// reaches reports whether the pattern could match dir or something below it.
func (p pathPattern) reaches(dir string) bool {
	return strings.HasPrefix(p.fixed(), dir+"/") || strings.HasPrefix(dir, p.fixed())
}

// commonDir holds all that the patterns can match. It is empty, or ends in a slash.
func commonDir(patterns []pathPattern) string {
	dir, _ := path.Split(patterns[0].fixed())
	for slices.ContainsFunc(patterns, func(p pathPattern) bool { return !p.Exclude && !strings.HasPrefix(p.fixed(), dir) }) {
		dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
	}
	return dir
}

func (s *set) fromGit(ctx context.Context, g *gitGenerator) ([]params, error) {
	patterns, wantsDirs, match := g.Files, false, matchFile
	if len(g.Directories) > 0 {
		patterns, wantsDirs, match = g.Directories, true, path.Match
	}
	if len(patterns) == 0 {
		return nil, errors.New("a git generator has neither directories nor files")
	}
	base, _ := doublestar.SplitPattern(patterns[0].Path)
	t, err := s.Env.Open(ctx, s.Home, source.Repository{URL: g.RepoURL, Revision: g.Revision, Needs: base}, s.app)
	if err != nil {
		return nil, err
	}
	common := commonDir(patterns)
	start := filepath.Join(t.Root, common)
	if info, err := t.Stat(start); err != nil || !info.IsDir() || (wantsDirs && strings.Contains("/"+common, "/.")) {
		return nil, t.Check(start)
	}
	var all []params
	err = t.Walk(start, func(e tree.Entry) error {
		e.Name = common + e.Name
		isHidden := strings.HasPrefix(e.Info.Name(), ".") && (wantsDirs || e.Info.Name() == ".git")
		if e.Info.IsDir() && (isHidden || e.IsLink || !slices.ContainsFunc(patterns, func(p pathPattern) bool { return p.reaches(e.Name) })) {
			return fs.SkipDir
		}
		matching := func(exclude bool) bool {
			return slices.ContainsFunc(patterns, func(p pathPattern) bool {
				ok, _ := match(p.Path, e.Name)
				return ok && p.Exclude == exclude
			})
		}
		switch {
		case e.Info.IsDir() != wantsDirs || !matching(false):
			return nil
		case matching(true):
			s.app.Omits = append(s.app.Omits, e.Path)
			return nil
		}
		found, err := s.paramsAt(ctx, g, t, e)
		all = append(all, found...)
		return err
	})
	return all, err
}

// matchFile follows Argo CD's default, which is Git's: * matches slashes too, and
// a directory stands for all its files.
func matchFile(pattern, name string) (bool, error) {
	pattern = path.Clean(pattern)
	if ok, _ := doublestar.Match(pattern, name); ok || strings.HasPrefix(name, pattern+"/") {
		return true, nil
	}
	greedy, err := glob.Compile(pattern)
	return err == nil && greedy.Match(name), err
}

func (s *set) paramsAt(ctx context.Context, g *gitGenerator, t tree.Tree, e tree.Entry) ([]params, error) {
	dir, all := e.Name, []params{{}}
	about := params{}
	if !e.Info.IsDir() {
		s.app.Reads = append(s.app.Reads, e.Path)
		var err error
		if all, err = readParams(t, e.Path); err != nil {
			return nil, err
		}
		data, _ := t.Read(e.Path) // it has just been read
		s.files = append(s.files, source.FileLayer(t.Name(e.Path), data))
		dir, about["filename"], about["filenameNormalized"] = path.Dir(e.Name), path.Base(e.Name), normalize(path.Base(e.Name))
	}
	about["basename"], about["basenameNormalized"] = path.Base(dir), normalize(path.Base(dir))
	place := params{"path": about}
	if s.spec.GoTemplate {
		about["path"], about["segments"] = dir, strings.Split(dir, "/")
	} else {
		place = s.shaped(place)
		place["path"] = dir
		for i, segment := range strings.Split(dir, "/") {
			place[fmt.Sprintf("path[%d]", i)] = segment
		}
	}
	if g.PathParamPrefix != "" {
		place = s.shaped(params{g.PathParamPrefix: place})
	}
	for i, content := range all {
		p := params{}
		maps.Copy(p, s.shaped(content))
		maps.Copy(p, place)
		var err error
		if all[i], err = s.withValues(ctx, p, g.Values); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// readParams reads a file that holds one map of parameters, or a list of them.
func readParams(t tree.Tree, file string) ([]params, error) {
	data, err := t.Read(file)
	if err != nil {
		return nil, err
	}
	one, err := helm.ParseValues(data)
	if err == nil {
		return []params{one}, nil
	}
	if text, errText := manifest.Text(data); errText == nil && manifest.Check(data) == nil {
		if all, errList := fromYAML[[]params](string(text)); errList == nil {
			return all, nil
		}
	}
	return nil, fmt.Errorf("read %q: %w", t.Name(file), err)
}

package flux

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
)

type generatorSpec struct {
	Sources []struct {
		reference
		Alias string `json:"alias"`
	} `json:"sources"`
	PathPattern string `json:"pathPattern"`
	Artifacts   []struct {
		Name string    `json:"name"`
		Copy copyRules `json:"copy"`
	} `json:"artifacts"`
}

type copyRule struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Exclude  []string `json:"exclude"`
	Strategy string   `json:"strategy"`
}

// copyRules make one artifact.
type copyRules []copyRule

// generated follows a path in an ExternalArtifact back to the source that an
// ArtifactGenerator copies it from, and to the path there. A chart has no path,
// since it is the artifact's one directory.
func (r renderer) generated(d *source.Declared, ref reference, below string, isChart bool) (reference, string, copyRules, error) {
	for _, generator := range slices.Backward(r.Pool.All(d.Cluster, "ArtifactGenerator")) {
		var spec generatorSpec
		if cmp.Or(generator.GetNamespace(), ref.Namespace) != ref.Namespace || (&source.Declared{Object: generator}).Spec(&spec) != nil {
			continue
		}
		if spec.PathPattern != "" {
			d.Home.Files.Note(workspace.Unsteady, "")
		}
		rules := spec.rulesOf(ref.Name, os.DirFS(d.Home.Root))
		if rules == nil {
			continue
		}
		alias, origin, _ := strings.Cut(rules.origin(below, isChart), "/")
		for _, s := range spec.Sources {
			if "@"+s.Alias == alias {
				return s.from(ref.Namespace), origin, rules, nil
			}
		}
		return ref, "", nil, source.Undecided("%s is put together from several directories", ref)
	}
	return ref, "", nil, source.Undecided("nothing among the inputs makes %s", ref)
}

var capture = regexp.MustCompile(`\{\w+\}`)

// rulesOf returns those of the artifact with a name. With a pathPattern, there is
// one for each directory of the repository that matches.
func (g generatorSpec) rulesOf(name string, repository fs.FS) copyRules {
	fills := []*strings.Replacer{strings.NewReplacer()}
	if _, pattern, ok := strings.Cut(g.PathPattern, "/"); ok {
		pattern = strings.TrimSuffix(pattern, "/")
		literals := capture.Split(pattern, -1)
		for i, literal := range literals {
			literals[i] = strings.ReplaceAll(regexp.QuoteMeta(literal), `\*`, `[^/]*`)
		}
		values := regexp.MustCompile("^" + strings.Join(literals, `([^/]+)`) + "$")
		dirs, _ := fs.Glob(repository, capture.ReplaceAllString(pattern, "*"))
		for _, dir := range dirs {
			var pairs []string
			if m := values.FindStringSubmatch(dir); m != nil {
				for i, placeholder := range capture.FindAllString(pattern, -1) {
					pairs = append(pairs, placeholder, m[i+1])
				}
			}
			fills = append(fills, strings.NewReplacer(pairs...))
		}
	}
	for _, made := range g.Artifacts {
		for _, fill := range fills {
			if strings.EqualFold(fill.Replace(made.Name), name) {
				rules := slices.Clone(made.Copy)
				for i, rule := range rules {
					rules[i].From, rules[i].To = fill.Replace(rule.From), fill.Replace(rule.To)
				}
				return rules
			}
		}
	}
	return nil
}

// dirs returns a directory of the source, led by its alias, and the one in the
// artifact that mirrors it. It reports false for a rule that does more than copy.
func (c copyRule) dirs() (from, to string, ok bool) {
	to = path.Clean("/" + strings.TrimPrefix(c.To, "@artifact"))
	from, contents := strings.CutSuffix(c.From, "/**")
	alias, below, _ := strings.Cut(path.Clean(from), "/")
	switch {
	case strings.ContainsAny(from, "*?["):
		from = alias // Other patterns keep the whole path.
	case !contents && below != "" && (strings.HasSuffix(c.To, "/") || strings.HasSuffix(from, "/")):
		to = path.Join(to, path.Base(from))
	}
	return path.Clean(from), to, cmp.Or(c.Strategy, "Overwrite") == "Overwrite"
}

// origin returns the place in a source, led by its alias, that a path in the
// artifact mirrors. It is empty if no one place does.
func (rules copyRules) origin(below string, isChart bool) string {
	below = path.Clean("/" + below)
	var origins []string
	for _, rule := range rules {
		from, to, ok := rule.dirs()
		top, keepsLayout := strings.CutSuffix(from, strings.TrimSuffix(to, "/"))
		inner, holds := strings.CutPrefix(below+"/", strings.TrimSuffix(to, "/")+"/")
		switch {
		case !ok:
			return ""
		case isChart:
			origins = append(origins, from)
		case keepsLayout:
			origins = append(origins, path.Join(top, below))
		case holds:
			origins = append(origins, path.Join(from, inner))
		case strings.HasPrefix(to, strings.TrimSuffix(below, "/")+"/"):
			origins = append(origins, from)
		}
	}
	if len(slices.Compact(origins)) != 1 {
		return ""
	}
	return origins[0]
}

// leaveOut reports whether no rule copies a file of the source, and whether that is
// because one excludes it.
func (rules copyRules) leaveOut(file string) (left, excluded bool) {
	for _, rule := range rules {
		_, from, _ := strings.Cut(path.Clean(rule.From), "/")
		if from != "" && !doublestar.MatchUnvalidated(from, file) && !strings.HasPrefix(file, from+"/") {
			continue
		}
		base, _ := doublestar.SplitPattern(from + "/*")
		if !slices.ContainsFunc(rule.Exclude, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern, strings.TrimPrefix(file, base+"/")) ||
				(!strings.Contains(pattern, "/") && doublestar.MatchUnvalidated(pattern, path.Base(file)))
		}) {
			return false, false
		}
		excluded = true
	}
	return len(rules) > 0, excluded
}

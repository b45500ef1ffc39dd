package helm

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source/fetch"
)

// assemble returns a copy of the chart with the subcharts that these values
// switch on. One that charts/ lacks is fetched, but only when it is on.
func (c *Chart) assemble(major Major, values map[string]any) (*chartv2.Chart, error) {
	chart, err := major.withDependencies(c.loaded, nil, values)
	if err != nil {
		return nil, err
	}
	var fetched []*chartv2.Chart
	for _, wanted := range c.loaded.Metadata.Dependencies {
		held := func(sub *chartv2.Chart) bool { return sub.Name() == wanted.Name }
		isOn := func(d *chartv2.Dependency) bool { return d.Name == wanted.Name || d.Name == wanted.Alias }
		if slices.ContainsFunc(c.loaded.Dependencies(), held) ||
			!slices.ContainsFunc(chart.Metadata.Dependencies, isOn) && !maySwitchItselfOn(major, wanted, chart, values) {
			continue
		}
		sub, err := c.published(wanted, nil)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(fetched, func(other *chartv2.Chart) bool {
			return other.Name() == sub.Name() && other.Metadata.Version == sub.Metadata.Version
		}) {
			fetched = append(fetched, sub)
		}
	}
	if len(fetched) == 0 {
		return chart, nil
	}
	return major.withDependencies(c.loaded, fetched, values)
}

// published returns a dependency as it would be packed: one that lies on disk gets
// its own dependencies too, but for optional ones that cannot be had.
func (c *Chart) published(wanted *chartv2.Dependency, above []*Chart) (*chartv2.Chart, error) {
	sub, err := c.dependency(wanted)
	if above = append(above, c); err == nil && slices.Contains(above, sub) {
		err = errors.New("it depends on itself")
	}
	if err != nil {
		return nil, c.missing(wanted.Name, err)
	}
	whole := clone(sub.loaded, nil)
	for _, inner := range sub.loaded.Metadata.Dependencies {
		if sub.Dir == "" || slices.ContainsFunc(whole.Dependencies(), func(held *chartv2.Chart) bool { return held.Name() == inner.Name }) {
			continue
		}
		if added, err := sub.published(inner, above); err == nil {
			whole.AddDependency(added)
		} else if inner.Condition == "" && len(inner.Tags) == 0 {
			return nil, fmt.Errorf("in chart %q, %w", sub.Name(), err)
		}
	}
	return whole, nil
}

// maySwitchItselfOn reports whether a subchart's own defaults may switch it on: a
// condition in them comes before any that the other values settle.
func maySwitchItselfOn(major Major, wanted *chartv2.Dependency, chart *chartv2.Chart, values map[string]any) bool {
	effective, err := major.coalesce(chart, values)
	if err != nil {
		return false // The render reports this.
	}
	for condition := range strings.SplitSeq(strings.TrimSpace(wanted.Condition), ",") {
		value, _ := fieldpath.Keys(strings.Split(condition, ".")...).Get(effective)
		if _, isSettled := value.(bool); isSettled {
			return false
		}
		if strings.HasPrefix(condition, cmp.Or(wanted.Alias, wanted.Name)+".") {
			return true
		}
	}
	return false
}

// localDir is the directory that a file:// dependency names.
func (c *Chart) localDir(wanted *chartv2.Dependency) (string, bool) {
	path, ok := strings.CutPrefix(wanted.Repository, "file://")
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Dir, path)
	}
	return path, ok
}

func (c *Chart) missing(name string, cause error) error {
	err := fmt.Errorf("dependency %q is not in charts/: %w", name, cause)
	if c.Dir == "" || c.tree.Remote != "" {
		return err
	}
	return withHint(err, "get it with: helm dependency build "+ShellWord(c.Dir))
}

// otherVersions names the subcharts that charts/ holds only in another version than
// Chart.yaml asks for. Helm renders those without their alias.
func otherVersions(chart *chartv2.Chart) []string {
	var notes []string
	for _, wanted := range chart.Metadata.Dependencies {
		held := slices.DeleteFunc(slices.Clone(chart.Dependencies()), func(sub *chartv2.Chart) bool { return sub.Name() != wanted.Name })
		suits := func(sub *chartv2.Chart) bool {
			return chartutil.IsCompatibleRange(wanted.Version, sub.Metadata.Version)
		}
		if len(held) > 0 && wanted.Version != "" && wanted.Repository != "" && !slices.ContainsFunc(held, suits) {
			notes = append(notes, fmt.Sprintf("chart %s asks for %s %s, which its charts/ does not hold; rendered with the version that is there, as Helm does",
				chart.Name(), wanted.Name, wanted.Version))
		}
	}
	return slices.Compact(notes)
}

// dependency loads what `helm dependency build` would put into charts/.
func (c *Chart) dependency(wanted *chartv2.Dependency) (*Chart, error) {
	if c.Dir == "" || wanted.Repository == "" {
		return nil, errors.New("there is no repository to get it from")
	}
	if path, ok := c.localDir(wanted); ok {
		sub, err := c.store.Local(c.tree, path)
		if err == nil && !chartutil.IsCompatibleRange(wanted.Version, sub.loaded.Metadata.Version) {
			err = fmt.Errorf("%q holds version %s, not %s", path, sub.loaded.Metadata.Version, wanted.Version)
		}
		return sub, err
	}
	ref := fetch.Chart{Repo: wanted.Repository, Name: wanted.Name, Version: c.lockedVersion(wanted)}
	for _, prefix := range []string{"@", "alias:"} {
		if alias, ok := strings.CutPrefix(wanted.Repository, prefix); ok {
			ref.Repo, ref.Name = "", alias+"/"+wanted.Name
		}
	}
	return c.store.Remote(c.tree.Files, ref)
}

func (c *Chart) lockedVersion(wanted *chartv2.Dependency) string {
	if c.loaded.Lock != nil {
		for _, locked := range c.loaded.Lock.Dependencies {
			if locked != nil && locked.Name == wanted.Name && chartutil.IsCompatibleRange(wanted.Version, locked.Version) {
				return locked.Version
			}
		}
	}
	return wanted.Version
}

// Dirs lists the chart's directory and those that it takes subcharts from.
func (c *Chart) Dirs() []string {
	if c.Dir == "" {
		return nil
	}
	dirs := []string{c.Dir}
	for _, wanted := range c.loaded.Metadata.Dependencies {
		if path, ok := c.localDir(wanted); ok {
			dirs = append(dirs, path)
		}
	}
	return dirs
}

// clone copies the parts of a chart that Helm changes while it renders, and
// shares the rest. Unless it is nil, rewrite replaces or drops each template.
func clone(chart *chartv2.Chart, rewrite func(*common.File) *common.File) *chartv2.Chart {
	out := withoutSubcharts(chart)
	if rewrite != nil {
		out.Templates = nil
		for _, template := range chart.Templates {
			if rewritten := rewrite(template); rewritten != nil {
				out.Templates = append(out.Templates, rewritten)
			}
		}
	}
	// Helm loads subcharts in the order of a Go map.
	byName := func(a, b *chartv2.Chart) int { return strings.Compare(a.Name(), b.Name()) }
	for _, sub := range slices.SortedStableFunc(slices.Values(chart.Dependencies()), byName) {
		out.AddDependency(clone(sub, rewrite))
	}
	return out
}

func withoutSubcharts(chart *chartv2.Chart) *chartv2.Chart {
	metadata := *chart.Metadata
	metadata.Dependencies = slices.Clone(metadata.Dependencies)
	for i, d := range metadata.Dependencies {
		metadata.Dependencies[i] = new(*d)
	}
	return &chartv2.Chart{
		Raw: chart.Raw, Metadata: &metadata, Lock: chart.Lock, Templates: chart.Templates,
		Values: chart.Values, Schema: chart.Schema, Files: chart.Files,
	}
}

package check

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/config"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/waiver"
)

// ClusterOptions hold for the clusters whose names match a pattern.
type ClusterOptions struct {
	Pattern string
	config.Cluster
}

// Over returns the options on top of a config: lists add up, and where both
// give one value the options win.
func (o Options) Over(c *config.Config) Options {
	in := &o.Inputs
	if len(in.Inputs) == 0 {
		in.Inputs, in.AllInstalled = c.Inputs, true
	}
	in.Installed, in.MoreExclude = nil, discover.Exclude{Dir: c.Dir, Patterns: c.Exclude}
	for _, app := range c.Apps {
		install := source.Install{Values: app.Values, ReleaseName: app.ReleaseName, Namespace: app.Namespace}
		in.Installed = append(in.Installed, discover.Installed{Path: app.Path, Cluster: app.Cluster, Install: install})
	}
	in.Namespace, in.KubeVersion = cmp.Or(in.Namespace, c.Namespace), cmp.Or(in.KubeVersion, c.KubeVersion)
	in.APIVersions = slices.Concat(c.APIVersions, in.APIVersions)
	in.HelmVersion = cmp.Or(in.HelmVersion, helm.Major(c.HelmVersion.IntValue()))
	var charts []string
	for _, name := range slices.Sorted(maps.Keys(c.Charts)) {
		charts = append(charts, name+"="+c.Charts[name])
	}
	in.Charts = append(charts, in.Charts...)

	o.Rules = slices.Concat(c.Rules, o.Rules)
	o.PostRender = slices.Concat(c.PostRender, o.PostRender)
	o.AssumePass = slices.Concat(c.AssumePass, o.AssumePass)
	o.Clusters = []ClusterOptions{{Cluster: config.Cluster{Producers: c.Producers}}}
	for _, pattern := range slices.Sorted(maps.Keys(c.Clusters)) {
		o.Clusters = append(o.Clusters, ClusterOptions{pattern, c.Clusters[pattern]})
	}
	return o
}

// holdFor takes all names of a cluster.
func (o ClusterOptions) holdFor(names []string) bool {
	matches := waiver.Pattern(o.Pattern)
	return slices.ContainsFunc(names, func(name string) bool {
		if name == "" { // what Argo CD calls the cluster that it runs in
			return matches("in-cluster") || matches("https://kubernetes.default.svc")
		}
		return matches(name)
	})
}

// given is what a cluster's rules tell those who render for it. Its charts see its
// own version of Kubernetes, unless the user states one.
func (c *Checker) given(names []string, statesVersion bool) *source.Given {
	set, _ := c.settingsFor(names)
	given := source.NewGiven(set.All())
	for i, options := range c.options.Clusters {
		if own := c.clusterRules[i]; options.holdFor(names) {
			if given.APIVersions = append(given.APIVersions, own.APIVersions...); !statesVersion {
				given.KubeVersion = cmp.Or(own.KubeVersion, given.KubeVersion)
			}
		}
	}
	return given
}

// unusedSettings names the config's clusters that match none of the given ones.
func (c *Checker) unusedSettings(clusters clusterNames) []string {
	var notes []string
	for _, options := range c.options.Clusters {
		if len(options.Rules) > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(clusters)), options.holdFor) {
			notes = append(notes, fmt.Sprintf("the config has rules for cluster %q, to which no input is deployed", options.Pattern))
		}
	}
	return notes
}

// settingsFor gathers the rules and producer versions of one cluster.
func (c *Checker) settingsFor(names []string) (*rules.Set, map[string]string) {
	set, producers := c.rules, map[string]string{}
	for i, options := range c.options.Clusters {
		if options.holdFor(names) {
			set = set.Join(c.clusterRules[i])
			maps.Copy(producers, options.Producers)
		}
	}
	maps.Copy(producers, c.options.Producers)
	return set, producers
}

// filesOf tells the files that hold some rules.
func filesOf(sets []*rules.Set) func(file string) bool {
	files := map[string]bool{}
	for _, set := range sets {
		for _, o := range set.All() {
			path, _ := filepath.Abs(o.Origin.File)
			files[path] = true
		}
	}
	return func(file string) bool {
		if len(files) == 0 {
			return false
		}
		path, _ := filepath.Abs(file)
		return files[path]
	}
}

package discover

import (
	"context"
	"path/filepath"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/chart"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
)

// Options are the inputs and how to read them.
type Options struct {
	// Inputs are files, directories, charts, or "-" for standard input.
	Inputs []string
	// Installed says how some paths are installed. Those within the inputs are loaded
	// in that way, and the others too with AllInstalled.
	Installed    []Installed
	AllInstalled bool
	// Exclude is the command line's, and MoreExclude the config's.
	Exclude     []string
	MoreExclude Exclude
	// Namespace defaults to "default".
	Namespace   string
	KubeVersion string
	APIVersions []string
	// ServerSide says that the inputs themselves are applied on the server's side.
	ServerSide bool
	// HelmVersion, unless zero, renders every chart.
	HelmVersion helm.Major

	// These are Helm's flags. They apply to the charts that Inputs name.
	ReleaseName, Version, Repo                   string
	ValueFiles                                   []string
	Set, SetString, SetJSON, SetFile, SetLiteral []string
	SkipSchemaValidation, IsUpgrade, Devel       bool

	// OutDir, when set, is where fix keeps a chart's values for want of -f. A
	// values.yaml there is then read.
	OutDir string
	// Release, when set, is the installed release that ReleaseName names.
	Release *chart.Release
	// Lookup, when set, answers templates' lookups from a cluster.
	Lookup func(ctx context.Context, apiVersion, kind, namespace, name string) (map[string]any, error)

	// Charts are NAME=PATH: local charts that stand in for those that apps name.
	Charts []string
	// Checkouts are URL=DIR: directories that stand in for Git repositories.
	Checkouts []string
	Fetch     fetch.Options
	// Keep takes apps from Fetch.Results, and puts them there. It is for one load of
	// files without edits, and with neither Lookup, Release nor Charts.
	Keep bool

	// Given, when set, tells what the rules say of the cluster with these names: its
	// own, and then any that it had before. Apps may refer to the objects, as to a
	// ConfigMap with values or one of Argo CD's cluster Secrets.
	Given func(names []string) *source.Given

	// Progress, when set, is told of each finished app. The total grows as apps
	// name further apps. Calls never overlap.
	Progress func(done, total int, what string)
}

// Installed is a chart, overlay, directory or file that is installed from outside
// the repository.
type Installed struct {
	Path, Cluster string
	source.Install
}

// Exclude is patterns in gitignore's syntax for paths that a scan passes over.
type Exclude struct {
	// Dir is what they are relative to. When it is empty, that is both the working
	// directory and the one that is scanned.
	Dir      string
	Patterns []string
}

// KeptValues is the file in OutDir, if any. That of a release holds only changes to
// it, and so has its name.
func (o Options) KeptValues() string {
	switch {
	case o.OutDir == "":
		return ""
	case o.Release != nil:
		return filepath.Join(o.OutDir, o.ReleaseName+".values.yaml")
	}
	return filepath.Join(o.OutDir, "values.yaml")
}

func (o Options) chartFlags() chart.Flags {
	return chart.Flags{
		ReleaseName: o.ReleaseName, Version: o.Version, Repo: o.Repo, Kept: o.KeptValues(), Release: o.Release,
		ValueFiles: o.ValueFiles, Set: o.Set, SetString: o.SetString, SetJSON: o.SetJSON, SetFile: o.SetFile, SetLiteral: o.SetLiteral,
		SkipSchemaValidation: o.SkipSchemaValidation, IsUpgrade: o.IsUpgrade, Devel: o.Devel,
	}
}

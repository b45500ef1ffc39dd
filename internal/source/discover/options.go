package discover

import (
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/strvals"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/workspace"
)

// Options are the inputs and how to read them.
type Options struct {
	// Inputs are files, directories, charts, or "-" for standard input.
	Inputs []string
	// Namespace defaults to "default".
	Namespace   string
	KubeVersion string
	APIVersions []string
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

	// Charts are NAME=PATH: local charts that stand in for those that apps name.
	Charts []string
	// Checkouts are URL=DIR: directories that stand in for Git repositories.
	Checkouts []string
	Fetch     fetch.Options

	// Existing are objects that the cluster already holds. Apps may refer to
	// them, as to a ConfigMap with values or one of Argo CD's cluster Secrets.
	Existing []*manifest.Object

	// Progress, when set, is told of each finished app. The total grows as apps
	// name further apps. Calls never overlap.
	Progress func(done, total int, what string)
}

func (o Options) hasValues() bool {
	return len(slices.Concat(o.ValueFiles, o.Set, o.SetString, o.SetJSON, o.SetFile, o.SetLiteral)) > 0
}

// values merges the files, then the flags in Helm's order.
func (l *Loader) values(files *workspace.Files, valueFiles []string) (*helm.Values, error) {
	read := func(path string) ([]byte, error) {
		if fetch.IsURL(path) {
			return l.env.Client.File(path)
		}
		data, err := files.Read(path)
		if err != nil {
			return nil, fmt.Errorf("read values %q: %w", path, err)
		}
		return data, nil
	}
	values := &helm.Values{}
	for _, path := range valueFiles {
		data, err := read(path)
		if err == nil {
			err = values.MergeFile(fetch.Redact(path), data)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, flag := range []struct {
		name        string
		parse       helm.Parser
		assignments []string
	}{
		{"--set-json", helm.SetJSON, l.options.SetJSON},
		{"--set", strvals.ParseInto, l.options.Set},
		{"--set-string", strvals.ParseIntoString, l.options.SetString},
		{"--set-file", helm.SetFile(read), l.options.SetFile},
		{"--set-literal", strvals.ParseLiteralInto, l.options.SetLiteral},
	} {
		for _, assignment := range flag.assignments {
			if err := values.Set(flag.parse, assignment, helm.Place{Flag: flag.name}); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

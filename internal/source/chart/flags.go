package chart

import (
	"fmt"
	"path/filepath"
	"slices"

	"helm.sh/helm/v4/pkg/strvals"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
)

// Flags are Helm's, and mean what they mean to it.
type Flags struct {
	ReleaseName, Version, Repo                   string
	ValueFiles                                   []string
	Set, SetString, SetJSON, SetFile, SetLiteral []string
	SkipSchemaValidation, IsUpgrade, Devel       bool
	// Kept, when set, is the file in which fix keeps a chart's values for want of -f.
	Kept string
	// Release, when set, is the installed release that the chart upgrades.
	Release *Release
}

// Release is what a cluster holds of an installed chart.
type Release struct {
	Chart, Version string
	Values         map[string]any
}

// HasValues reports whether any flag gives values.
func (f Flags) HasValues() bool {
	return len(slices.Concat(f.ValueFiles, f.Set, f.SetString, f.SetJSON, f.SetFile, f.SetLiteral)) > 0 || f.Release != nil
}

// values merges the files, then the flags in Helm's order.
func (s *Source) values(t source.Target, flags Flags, valueFiles []string) (*helm.Values, error) {
	read := func(path string) ([]byte, error) {
		switch {
		case !t.Direct && !fetch.IsURL(path) && t.Home.Check(filepath.Dir(path)) == nil:
			// A link among the repository's files must not lead out of it.
			return t.Home.Read(path)
		case fetch.IsURL(path):
			return s.Env.Download(t.Home.Files, path)
		}
		data, err := t.Home.Files.Read(path)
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
		{"--set-json", helm.SetJSON, flags.SetJSON},
		{"--set", strvals.ParseInto, flags.Set},
		{"--set-string", strvals.ParseIntoString, flags.SetString},
		{"--set-file", helm.SetFile(read), flags.SetFile},
		{"--set-literal", strvals.ParseLiteralInto, flags.SetLiteral},
	} {
		for _, assignment := range flag.assignments {
			if err := values.Set(flag.parse, assignment, helm.ValueSource{Flag: flag.name}); err != nil {
				return nil, err
			}
		}
	}
	if flags.Release != nil {
		values.Reuse(flags.Release.Values)
	}
	return values, nil
}

package waiver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/workspace"
)

// The versions of the format. The second is written only where it is needed, so
// that the first release can read the others.
const (
	versionOfFindings = 1
	versionOfFailures = 2
)

const inBaseline = "it is in the baseline"

// baseline is the findings that stood when a team adopted podtailor.
type baseline struct {
	Version  int               `json:"version"`
	Findings []result.Identity `json:"findings"`
	Failures []failure         `json:"failures,omitempty"`
}

// failure is an app that is known to be broken in one way.
type failure struct {
	Cluster string `json:"cluster,omitempty"`
	App     string `json:"app"`
	Kind    string `json:"kind"`
	// Cause has # in place of each number. For what cannot be fetched it names only the
	// host, since a server is out of reach in many ways.
	Cause string `json:"cause"`
}

func failureOf(app result.App) failure {
	cause := result.Identify(nil, &result.Finding{Message: app.Cause}).Message
	if app.Unreachable != "" {
		cause = "fetch from " + app.Unreachable
	}
	return failure{Cluster: app.Cluster, App: app.Name, Kind: app.Kind, Cause: cause}
}

// WriteBaseline records in a file the apps that fail and the findings that no entry
// ignores, and returns the files with that one in them.
func WriteBaseline(files *workspace.Files, path string, r *result.Result, ignores []Ignore) (*workspace.Files, error) {
	switch {
	case path == "":
		return nil, errors.New("name the baseline, with --baseline or in the config")
	case r.Narrowed:
		return nil, errors.New("a baseline needs every app; leave out --app and --cluster")
	}
	Apply(r, ignores)
	b := baseline{Version: versionOfFindings, Findings: []result.Identity{}}
	for _, app := range r.Apps {
		if app.Status == result.AppFailed {
			b.Version, b.Failures = versionOfFailures, append(b.Failures, failureOf(app))
		}
	}
	slices.SortFunc(b.Failures, func(x, y failure) int { return strings.Compare(fmt.Sprint(x), fmt.Sprint(y)) })
	for pod, f := range r.All() {
		if f.Waived == "" {
			b.Findings = append(b.Findings, result.Identify(pod, f))
		}
	}
	slices.SortFunc(b.Findings, func(x, y result.Identity) int { return strings.Compare(fmt.Sprint(x), fmt.Sprint(y)) })

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(b); err != nil {
		return nil, err
	}
	// The path may come from a repository's config, and must not cost it another file.
	if _, err := readBaseline(files, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files = files.With(path, out.Bytes())
	return files, files.Write()
}

// ApplyBaseline waives one finding for each entry of a baseline, so that a
// second finding of the same kind is new. An empty path waives nothing.
func ApplyBaseline(files *workspace.Files, path string, r *result.Result) error {
	if path == "" {
		return nil
	}
	b, err := readBaseline(files, path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w (`podtailor check --update-baseline` writes it)", err)
	} else if err != nil {
		return err
	}
	// One that an earlier release wrote may quote a secret.
	if r.Conceal != nil {
		r.Conceal(b)
	}
	stale := len(b.Findings) - b.waiveFindings(r)
	if stale > 0 && !r.Narrowed {
		r.Assumptions = append(r.Assumptions, fmt.Sprintf("%d of the baseline's %d findings did not come up; --update-baseline drops them", stale, len(b.Findings)))
	}
	if mended := len(b.Failures) - b.waiveFailures(r); mended > 0 && !r.Narrowed {
		r.Assumptions = append(r.Assumptions, fmt.Sprintf("%d of the baseline's %d broken apps no longer fail in that way; --update-baseline drops them", mended, len(b.Failures)))
	}
	return nil
}

// waiveFindings returns how many entries came up. Another release may have had other
// words for a finding, or other names for its app and cluster.
func (b *baseline) waiveFindings(r *result.Result) (used int) {
	type entry struct {
		message  string
		clusters []string
	}
	entries := map[result.Identity][]*entry{}
	for _, id := range b.Findings {
		e := &entry{message: id.Message}
		id.Message = ""
		entries[id] = append(entries[id], e)
	}
	for _, pass := range []struct{ renamed, reworded bool }{{false, false}, {true, false}, {false, true}, {true, true}} {
		for pod, f := range r.All() {
			if f.Waived != "" {
				continue
			}
			now := result.Identify(pod, f)
			id := now
			if id.Message = ""; pass.renamed {
				id = former(r, id)
			}
			for _, e := range entries[id] {
				// What was one cluster may now be several, and its entries hold in each.
				taken := slices.Contains(e.clusters, now.Cluster) || slices.Contains(e.clusters, id.Cluster)
				if !taken && (e.message == now.Message || (pass.reworded && f.CouldHaveSaid(e.message))) {
					if f.Waived, e.clusters = inBaseline, append(e.clusters, now.Cluster); len(e.clusters) == 1 {
						used++
					}
					break
				}
			}
		}
	}
	return used
}

// waiveFailures returns how many entries came up.
func (b *baseline) waiveFailures(r *result.Result) (used int) {
	left := map[failure]int{}
	for _, known := range b.Failures {
		left[known]++
	}
	for i, app := range r.Apps {
		if known := failureOf(app); app.Status == result.AppFailed && left[known] > 0 {
			r.Apps[i].Waived = inBaseline
			left[known]--
			used++
		}
	}
	return used
}

func readBaseline(files *workspace.Files, path string) (*baseline, error) {
	b := &baseline{}
	data, err := files.Read(path)
	if err == nil {
		_, err = manifest.ReadStrict(path, data, b)
	}
	if err == nil && b.Version != versionOfFindings && b.Version != versionOfFailures {
		err = fmt.Errorf("it has version %d, and this podtailor reads versions %d and %d", b.Version, versionOfFindings, versionOfFailures)
	}
	if err != nil {
		return nil, fmt.Errorf("read baseline %q: %w", path, err)
	}
	return b, nil
}

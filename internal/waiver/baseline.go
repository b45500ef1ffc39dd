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

const baselineVersion = 1

// baseline is the findings that stood when a team adopted podtailor.
type baseline struct {
	Version  int               `json:"version"`
	Findings []result.Identity `json:"findings"`
}

// WriteBaseline records in a file the findings that no entry ignores, and
// returns the files with that one in them.
func WriteBaseline(files *workspace.Files, path string, r *result.Result, ignores []Ignore) (*workspace.Files, error) {
	switch {
	case path == "":
		return nil, errors.New("name the baseline, with --baseline or in the config")
	case len(r.Errors) > 0:
		return nil, fmt.Errorf("a baseline needs every input: %s", r.Errors[0])
	}
	Apply(r, ignores)
	b := baseline{Version: baselineVersion, Findings: []result.Identity{}}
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
	left := map[result.Identity]int{}
	for _, id := range b.Findings {
		left[id]++
	}
	stale := len(b.Findings)
	waive := func(f *result.Finding, id result.Identity) {
		if f.Waived == "" && left[id] > 0 {
			f.Waived = "it is in the baseline"
			left[id]--
			stale--
		}
	}
	for pod, f := range r.All() {
		waive(f, result.Identify(pod, f))
	}
	// Another release may have had other words for what is left.
	unused := map[result.Identity][]result.Identity{}
	for _, id := range b.Findings {
		unworded := id
		unworded.Message = ""
		unused[unworded] = append(unused[unworded], id)
	}
	for pod, f := range r.All() {
		unworded := result.Identify(pod, f)
		unworded.Message = ""
		for _, id := range unused[unworded] {
			if left[id] > 0 && f.CouldHaveSaid(id.Message) {
				waive(f, id)
			}
		}
	}
	if stale > 0 {
		r.Assumptions = append(r.Assumptions, fmt.Sprintf("%d of the baseline's %d findings did not come up; --update-baseline drops them", stale, len(b.Findings)))
	}
	return nil
}

func readBaseline(files *workspace.Files, path string) (*baseline, error) {
	b := &baseline{}
	data, err := files.Read(path)
	if err == nil {
		_, err = manifest.ReadStrict(path, data, b)
	}
	if err == nil && b.Version != baselineVersion {
		err = fmt.Errorf("it has version %d, and this podtailor reads version %d", b.Version, baselineVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("read baseline %q: %w", path, err)
	}
	return b, nil
}

package waiver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

const baselineVersion = 1

// InBaseline is the reason given for a finding that a baseline waives.
const InBaseline = "it is in the baseline"

// Baseline is the findings that stood when a team adopted podtailor.
type Baseline struct {
	Version  int               `json:"version"`
	Findings []result.Identity `json:"findings"`
}

// Record returns the baseline of a result's findings that are not waived.
func Record(r *result.Result) *Baseline {
	b := &Baseline{Version: baselineVersion, Findings: []result.Identity{}}
	for pod, f := range r.All() {
		if f.Waived == "" {
			b.Findings = append(b.Findings, result.Identify(pod, f))
		}
	}
	slices.SortFunc(b.Findings, func(x, y result.Identity) int { return strings.Compare(fmt.Sprint(x), fmt.Sprint(y)) })
	return b
}

// ReadBaseline reads what Bytes wrote.
func ReadBaseline(file string, data []byte) (*Baseline, error) {
	b := &Baseline{}
	if _, err := manifest.ReadStrict(file, data, b); err != nil {
		return nil, err
	}
	if b.Version != baselineVersion {
		return nil, fmt.Errorf("it has version %d, and this podtailor reads version %d", b.Version, baselineVersion)
	}
	return b, nil
}

// Bytes is the baseline as a file.
func (b *Baseline) Bytes() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(b) // texts and numbers always encode
	return out.Bytes()
}

// Apply waives one finding for each entry, so that a second finding of the same
// kind is new. It returns how many entries matched nothing.
func (b *Baseline) Apply(r *result.Result) (stale int) {
	left := map[result.Identity]int{}
	for _, id := range b.Findings {
		left[id]++
	}
	stale = len(b.Findings)
	for pod, f := range r.All() {
		if id := result.Identify(pod, f); f.Waived == "" && left[id] > 0 {
			f.Waived = InBaseline
			left[id]--
			stale--
		}
	}
	return stale
}

package helm

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// Settings are what a chart sees besides its values.
type Settings struct {
	Name, Namespace string
	KubeVersion     string
	Major           Major
	// APIVersions are added to those that Helm knows.
	APIVersions           []string
	SkipSchema, IsUpgrade bool
}

// Release is a chart rendered with one user's values. Nothing in it may be
// changed, and its methods are safe for concurrent use.
type Release struct {
	Settings
	// Chart has the subcharts that are switched on, under their aliases.
	Chart *chartv2.Chart
	// Source is the chart as it was loaded.
	Source *Chart
	// Values are the user's, merged, without the chart's defaults and without
	// those in Dropped.
	Values map[string]any
	// Objects are what `helm template` prints, hooks and tests included.
	Objects     []*manifest.Object
	Assumptions []string
	// Warnings say where the user's Helm may not do what was rendered.
	Warnings []result.Finding
	// Dropped are values of the wrong type that the chart cannot be rendered
	// with. Objects are rendered without them.
	Dropped []Dropped
	// ReadsClock says that another run may give other objects.
	ReadsClock bool

	given *Values
	// isPart says that Chart is rendered as it stands, whatever the values.
	isPart bool
}

// Release renders the chart. Equal inputs are rendered only once, so that even
// random output is the same each time.
func (c *Chart) Release(ctx context.Context, settings Settings, given *Values) (*Release, error) {
	given = given.as(settings.Major)
	r := &Release{Settings: settings, Source: c, Values: given.merged, given: given, Dropped: slices.Clone(given.unreadable)}
	out, err := r.remembered(ctx, r.Values)
	if err != nil {
		if out = r.dropMistyped(ctx, err); out == nil {
			return nil, fmt.Errorf("render chart %q: %w", c.Name(), c.conceal(r.helm3Hint(ctx, err), given.merged))
		}
	}
	r.Chart, r.Objects, r.Assumptions = out.chart, out.objects, slices.Concat(out.assumptions, otherVersions(c.loaded))
	r.ReadsClock = out.readsClock
	r.findAffected(ctx)
	if r.Major != Helm3 {
		r.Warnings = slices.Clone(given.notForHelm4)
	}
	if r.Major == 0 {
		compared, _ := c.comparisons.Get(out, func() ([]result.Finding, error) { return r.compareWithHelm3(ctx), nil })
		r.Warnings = append(r.Warnings, compared...)
	}
	return r, nil
}

// Render renders the chart with other values in place of the user's. It checks
// them against the schema unless the release skips that; see SchemaError.
func (r *Release) Render(ctx context.Context, values map[string]any) ([]*manifest.Object, error) {
	return r.objects(ctx, r.Settings, values)
}

// Probe is Render without the schema, for experiments.
func (r *Release) Probe(ctx context.Context, values map[string]any) ([]*manifest.Object, error) {
	settings := r.Settings
	settings.SkipSchema = true
	return r.objects(ctx, settings, values)
}

func (r *Release) objects(ctx context.Context, settings Settings, values map[string]any) ([]*manifest.Object, error) {
	var out *rendering
	var err error
	switch {
	case r.isPart:
		out, err = r.Source.renderAssembled(ctx, r.Chart, settings, values, nil)
	case !settings.SkipSchema:
		// These are values that fix may write, and the next load then asks for.
		out, err = r.remembered(ctx, values)
	default:
		out, err = r.Source.render(ctx, settings, values, nil)
	}
	if err != nil {
		return nil, r.Source.conceal(err, values)
	}
	return out.objects, nil
}

// Effective returns the values that templates see: the user's over the defaults
// of the chart and its subcharts. The caller owns the result.
func (r *Release) Effective() (map[string]any, error) { return r.Major.coalesce(r.Chart, r.Values) }

// Defaults is Effective without the user's values.
func (r *Release) Defaults() (map[string]any, error) { return r.Major.coalesce(r.Chart, nil) }

func (r *Release) remembered(ctx context.Context, values map[string]any) (*rendering, error) {
	digest := sha256.New()
	_, _ = fmt.Fprintf(digest, "%#v", r.Settings)
	fingerprint(digest, values)
	return r.Source.renders.Get([sha256.Size]byte(digest.Sum(nil)), func() (*rendering, error) {
		return r.Source.render(ctx, r.Settings, values, r.Source.store.client.Results())
	})
}

// fingerprint writes types too, since templates print a float64 and an int64
// differently.
func fingerprint(w io.Writer, value any) {
	switch value := value.(type) {
	case map[string]any:
		_, _ = fmt.Fprintf(w, "{%d", len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fingerprint(w, key)
			fingerprint(w, value[key])
		}
	case []any:
		_, _ = fmt.Fprintf(w, "[%d", len(value))
		for _, element := range value {
			fingerprint(w, element)
		}
	case string:
		_, _ = io.WriteString(w, " s"+strconv.Itoa(len(value))+":"+value)
	case common.Values:
		fingerprint(w, value.AsMap())
	default:
		_, _ = fmt.Fprintf(w, " %T %#v ", value, value)
	}
}

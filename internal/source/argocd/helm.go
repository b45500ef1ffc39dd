package argocd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"
	"k8s.io/apimachinery/pkg/util/version"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
)

// versions are those that a source tells its charts, in place of the cluster's.
type versions struct {
	KubeVersion string   `json:"kubeVersion"`
	APIVersions []string `json:"apiVersions"`
}

func (v versions) over(settings helm.Settings) helm.Settings {
	settings.KubeVersion = cmp.Or(v.KubeVersion, settings.KubeVersion)
	// Argo CD cuts off a suffix such as -eks-1234, which charts take for a pre-release.
	if parsed, err := version.ParseGeneric(settings.KubeVersion); err == nil {
		settings.KubeVersion = parsed.String()
	}
	if len(v.APIVersions) > 0 {
		settings.APIVersions = v.APIVersions
	}
	return settings
}

type helmSpec struct {
	versions
	ReleaseName             string   `json:"releaseName"`
	Namespace               string   `json:"namespace"`
	SkipCRDs                bool     `json:"skipCrds"`
	SkipSchemaValidation    bool     `json:"skipSchemaValidation"`
	ValueFiles              []string `json:"valueFiles"`
	IgnoreMissingValueFiles bool     `json:"ignoreMissingValueFiles"`
	// Values and each parameter's Value must be text, but people put anything there.
	Values       any            `json:"values"`
	ValuesObject map[string]any `json:"valuesObject"`
	Parameters   []struct {
		Name        string `json:"name"`
		Value       any    `json:"value"`
		ForceString bool   `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`
}

// chartSource is a source with a chart, while its values are gathered.
type chartSource struct {
	*application
	helmSpec
	from   *appSource
	at     fieldpath.Path
	chart  *helm.Chart
	app    *source.App
	values helm.Values
	// files are the values files, and inline the Application's own values.
	files  source.Layers
	inline map[string]any
}

func (a *application) renderChart(ctx context.Context, s *appSource, chart *helm.Chart, app *source.App) error {
	c := &chartSource{application: a, helmSpec: *cmp.Or(s.Helm, &helmSpec{}), from: s, at: s.at.Key("helm"), chart: chart, app: app}
	app.Reads = append(app.Reads, chart.Dirs()...)
	if err := c.addValueFiles(ctx); err != nil {
		return err
	}
	if err := c.addInline(); err != nil {
		return err
	}
	if err := c.addParameters(ctx); err != nil {
		return err
	}
	settings := c.over(a.settings(cmp.Or(c.ReleaseName, a.GetName()), cmp.Or(c.Namespace, a.namespace())))
	settings.SkipSchema = c.SkipSchemaValidation
	release, err := chart.Release(ctx, settings, &c.values)
	if err != nil {
		return err
	}
	app.Adopt(release)
	app.SkipsCRDs, app.ValuesWriters = c.SkipCRDs, c.valuesWriters()
	return nil
}

func (c *chartSource) report(severity result.Severity, field, value fieldpath.Path, message, hint string) {
	c.app.Findings = append(c.app.Findings, result.Finding{
		Stage: result.StageValues, Severity: severity, Message: message, Hint: hint,
		Origin: c.Locate(field), Object: c.Ref(), Path: value.String(),
	})
}

func (c *chartSource) below(field fieldpath.Path) helm.ValueSource {
	return helm.ValueSource{Locate: func(path fieldpath.Path) result.Origin { return c.Locate(field.Join(path)) }}
}

// addInline adds valuesObject or else values. Argo CD never merges the two.
func (c *chartSource) addInline() error {
	object, text := c.at.Key("valuesObject"), c.at.Key("values")
	if c.ValuesObject != nil {
		if c.Values != nil && c.Values != "" {
			c.report(result.Warning, text, nil, "values is ignored, since valuesObject replaces it whole", "move what it holds into valuesObject")
		}
		values, err := helm.Floats(c.ValuesObject)
		var lost []fieldpath.Path
		if !c.KeepsNulls(c.Env) {
			lost = nulls(nil, values)
		}
		for _, path := range lost {
			values = path.Delete(values)
			c.report(result.Warning, object.Join(path), path,
				fmt.Sprintf("the null at %s in valuesObject is lost before the chart sees it, so it removes nothing", path),
				`give it as a parameter with the value "null", or in a values file; only a server-side apply of the Application keeps it here`)
		}
		c.values.Merge(values, c.below(object))
		c.inline = values
		return err
	}
	switch given := c.Values.(type) {
	case nil:
	case string:
		values, err := helm.ParseValues([]byte(given))
		if err != nil {
			return source.At(text, fmt.Errorf("read %s: %w", text, err))
		}
		c.inline = values
		c.values.Merge(values, helm.ValueSource{Locate: func(path fieldpath.Path) result.Origin { return c.LocateWithin(text, path) }})
	default:
		c.report(result.Error, text, nil, fmt.Sprintf("values is %s where Argo CD needs text", manifest.Describe(given)), "rename it to valuesObject")
		values, _ := given.(map[string]any)
		c.values.Merge(values, c.below(text))
	}
	return nil
}

// nulls lists the keys that hold null. Lists are never merged, so those inside
// one survive.
func nulls(at fieldpath.Path, value any) []fieldpath.Path {
	if value == nil {
		return []fieldpath.Path{at}
	}
	var found []fieldpath.Path
	fields, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		found = append(found, nulls(at.Key(key), fields[key])...)
	}
	return found
}

// addParameters follows Helm's order: --set, then --set-string, then --set-file.
func (c *chartSource) addParameters(ctx context.Context) error {
	for _, forceString := range []bool{false, true} {
		for i, p := range c.Parameters {
			if p.ForceString != forceString {
				continue
			}
			at := c.at.Key("parameters").Index(i)
			text, isText := p.Value.(string)
			if !isText && p.Value != nil {
				ref := helm.ValueRef{Path: helm.Target(p.Name), Origin: c.Locate(at), Flag: "parameter", Meant: p.Value}
				v := result.Mistyped(result.TypeOf(p.Value), result.TypeString)
				v.Detail = fmt.Sprintf("is %s where Argo CD needs text", manifest.Describe(p.Value))
				c.values.Refuse(ref, v)
				continue
			}
			parse := strvals.ParseInto
			if forceString {
				parse = strvals.ParseIntoString
			}
			if err := c.values.Set(parse, p.Name+"="+escape(c.expand(c.from, text)), helm.At("parameter", c.Locate(at))); err != nil {
				return source.At(at, err)
			}
		}
	}
	for i, p := range c.FileParameters {
		at := c.at.Key("fileParameters").Index(i)
		file, err := c.resolve(ctx, p.Path)
		if err == nil {
			read := helm.SetFile(func(string) ([]byte, error) { return c.read(file) })
			err = c.values.Set(read, p.Name+"=file", helm.At("file parameter", c.Locate(at)))
		}
		if err != nil {
			return source.At(at, err)
		}
	}
	return nil
}

var comma = regexp.MustCompile(`\\?,`)

// escape guards commas as Argo CD does. It leaves text in braces alone, which
// Helm then reads as a flat list.
func escape(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return comma.ReplaceAllLiteralString(value, `\,`)
}

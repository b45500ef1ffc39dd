package flux

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/limit"
)

type postBuild struct {
	SubstituteStrategy string            `json:"substituteStrategy"`
	Substitute         map[string]string `json:"substitute"`
	SubstituteFrom     []struct {
		reference
		Optional bool `json:"optional"`
	} `json:"substituteFrom"`
}

// variables are those of one Kustomization, while they are substituted.
type variables struct {
	values map[string]string
	// unknown are the sources of more, which cannot be read.
	unknown []string
	// encrypted maps the names whose values cannot be read to their source.
	encrypted map[string]string
	// unset are the names that were asked for in vain. It holds true for those that
	// had no default.
	unset map[string]bool
	// givers are the objects that the values come from, the strongest last.
	givers []*source.Declared
}

var variableName = regexp.MustCompile(`^[_[:alpha:]]\w*$`)

func (r renderer) variables(d *source.Declared, spec postBuild, app *source.App) (*variables, error) {
	v := &variables{values: map[string]string{}, encrypted: map[string]string{}, unset: map[string]bool{}}
	for _, from := range spec.SubstituteFrom {
		found, ref := r.find(d, from.reference), from.from(d.GetNamespace())
		if found == nil && from.Optional {
			app.Assumptions = append(app.Assumptions, assumedAbsent(ref))
			continue
		}
		if found == nil {
			v.unknown = append(v.unknown, ref.String())
		} else {
			v.givers = append(v.givers, r.Pool.Declare(d, ref.Kind, ref.Namespace, ref.Name))
		}
		data, encrypted := source.Entries(found)
		maps.Copy(v.values, data)
		for _, name := range encrypted {
			delete(v.values, name)
			v.encrypted[name] = ref.String()
		}
		if from.Kind == "Secret" {
			for _, value := range data {
				// Flux drops line breaks, and YAML the quotes around a value.
				app.Secrets = append(app.Secrets, value, strings.Trim(strings.ReplaceAll(value, "\n", ""), `"'`))
			}
		}
	}
	maps.Copy(v.values, spec.Substitute)
	for _, name := range slices.Sorted(maps.Keys(v.values)) {
		if !variableName.MatchString(name) {
			return nil, fmt.Errorf("%q is no name for a variable: Flux takes only letters, digits and _", name)
		}
	}
	return v, nil
}

// postBuild substitutes variables into an app's objects, and labels them.
func (r renderer) postBuild(d *source.Declared, spec kustomizationSpec, app *source.App) error {
	v, err := r.variables(d, spec.PostBuild, app)
	built, overlays := app.Objects, app.Overlays
	app.Objects, app.Overlays = nil, map[*manifest.Object][]*manifest.Object{}
	if app.Variables = map[*manifest.Object]func() *source.Template{}; err != nil {
		return err
	}
	for _, object := range built {
		final := object
		if len(v.values)+len(v.unknown)+len(v.encrypted) > 0 || spec.PostBuild.SubstituteStrategy == "Always" {
			if final, err = v.substitute(object); err != nil {
				return fmt.Errorf("substitute into %s (%s): %w", object.Ref(), object.Origin, err)
			}
		}
		substituted := final
		if final = spec.label(d, final); substituted != object {
			app.Variables[final] = sync.OnceValue(func() *source.Template { return v.templateFor(d, spec.PostBuild, object, substituted) })
		}
		app.Objects, app.Overlays[final] = append(app.Objects, final), overlays[object]
	}
	names := slices.Sorted(maps.Keys(v.unset))
	doubtful, sources := slices.Clone(names), v.unknown
	if len(v.unknown) == 0 {
		doubtful = slices.DeleteFunc(doubtful, func(name string) bool { return v.encrypted[name] == "" })
	}
	for _, name := range doubtful {
		if from := v.encrypted[name]; from != "" && !slices.Contains(sources, from) {
			sources = append(sources, from)
		}
	}
	if len(doubtful) > 0 {
		return source.Undecided("the variables %s may come from %s, which is encrypted or not among the inputs",
			strings.Join(doubtful, ", "), strings.Join(sources, " or "))
	}
	for _, name := range names {
		if v.unset[name] {
			app.Findings = append(app.Findings, result.Finding{
				Stage: result.StageSource, Severity: result.Warning, Origin: d.Locate(fieldpath.Keys("spec", "postBuild")), Object: d.Ref(),
				Message: fmt.Sprintf("the variable %s is not set: kustomize-controller 1.9 and later apply nothing, and older ones leave it empty", name),
				Hint:    fmt.Sprintf("set it, give it a default, or write $${%s} to keep the text", name),
			})
		}
	}
	return nil
}

// substitute works on an object's YAML, as Flux does, so that a variable can
// become a number or a list.
func (v *variables) substitute(object *manifest.Object) (*manifest.Object, error) {
	const optOut = "kustomize.toolkit.fluxcd.io/substitute"
	data, err := json.Marshal(object.Object)
	if err != nil || (!strings.Contains(string(data), "${") && !strings.Contains(string(data), "$$")) ||
		source.Annotation(object, optOut) == "disabled" || source.String(object, "metadata", "labels", optOut) == "disabled" {
		return object, err
	}
	if data, err = yaml.JSONToYAML(data); err != nil {
		return nil, err
	}
	text, err := v.evaluate(string(data))
	if err != nil {
		return nil, err
	}
	read, err := manifest.Read("", []byte(text))
	if err != nil || len(read) != 1 {
		// The parser's words could quote a secret.
		return nil, errors.New("the result is no valid manifest")
	}
	return object.Holding(read[0].Object), nil
}

// evaluate is strict at first, to learn of a variable that has no default.
func (v *variables) evaluate(text string) (string, error) {
	last, strict, size := "", true, len(text)
	lookup := func(name string) (string, bool) {
		value, known := v.values[name]
		if _, noted := v.unset[name]; !known && !noted {
			v.unset[name] = false
		}
		if last, size = name, size+len(value); size > limit.MaxOutput {
			return "", true
		}
		return strings.ReplaceAll(value, "\n", ""), known || !strict
	}
	out, err := envsubst.Eval(text, lookup)
	if _, isUnset := v.unset[last]; err != nil && isUnset {
		v.unset[last], strict, size = true, false, len(text)
		out, err = envsubst.Eval(text, lookup)
	}
	if size > limit.MaxOutput {
		return "", limit.ErrOutput
	}
	return out, err
}

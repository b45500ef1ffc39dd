package flux

import (
	"cmp"
	"fmt"
	"hash/adler32"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
)

// maxPermutations is flux-operator's own limit.
const maxPermutations = 10_000

// inputs are what a ResourceSet's templates are filled with once.
type inputs = map[string]any

type setInputs struct {
	Inputs     []inputs `json:"inputs"`
	InputsFrom []struct {
		Name     string                `json:"name"`
		Selector *metav1.LabelSelector `json:"selector"`
	} `json:"inputsFrom"`
	InputStrategy struct {
		Name string `json:"name"`
	} `json:"inputStrategy"`
}

// provider is an object that gives inputs.
type provider struct {
	*manifest.Object
	given []inputs
}

// inputs returns those that can be known, even with an error for those that cannot.
func (r renderer) inputs(d *source.Declared, spec setInputs) ([]inputs, error) {
	if len(spec.Inputs)+len(spec.InputsFrom) == 0 {
		return []inputs{nil}, nil
	}
	others, err := r.providers(d, spec)
	providers := append([]provider{{d.Object, spec.Inputs}}, others...)
	if spec.InputStrategy.Name != "Permute" {
		var all []inputs
		for _, p := range providers {
			all = append(all, p.labelled()...)
		}
		return all, err
	}
	if err != nil {
		return nil, err
	}
	return permute(slices.DeleteFunc(providers, func(p provider) bool { return len(p.given) == 0 }))
}

func (r renderer) providers(d *source.Declared, spec setInputs) (providers []provider, err error) {
	const kind = "ResourceSetInputProvider"
	var names []string
	for _, from := range spec.InputsFrom {
		if from.Selector == nil {
			names = append(names, from.Name)
			continue
		}
		selector, errSelector := metav1.LabelSelectorAsSelector(from.Selector)
		if errSelector != nil {
			return nil, errSelector
		}
		before := len(names)
		for _, o := range r.Pool.All(d.Cluster, kind) {
			if cmp.Or(o.GetNamespace(), d.GetNamespace()) == d.GetNamespace() && selector.Matches(labels.Set(o.GetLabels())) {
				names = append(names, o.GetName())
			}
		}
		if len(names) == before {
			err = source.Undecided("no %s among the inputs has the labels %s", kind, selector)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		found := r.Pool.Find(d, kind, d.GetNamespace(), name)
		if found == nil {
			err = source.Undecided("%s %s is not among the inputs", kind, name)
			continue
		}
		var content struct {
			Spec struct {
				Type          string `json:"type"`
				DefaultValues inputs `json:"defaultValues"`
			} `json:"spec"`
			Status struct {
				ExportedInputs []inputs `json:"exportedInputs"`
			} `json:"status"`
		}
		switch errRead := manifest.Convert(found.Object, &content); {
		case errRead != nil:
			return nil, fmt.Errorf("%s (%s): %w", found.Ref(), found.Origin, errRead)
		case content.Spec.Type == "Static":
			providers = append(providers, provider{found, []inputs{content.Spec.DefaultValues}})
		case content.Status.ExportedInputs != nil:
			providers = append(providers, provider{found, content.Status.ExportedInputs})
		default:
			err = source.Undecided("it takes inputs from %s, which asks a server for them", found.Ref())
		}
	}
	return providers, err
}

// labelled adds what the operator does: the provider, and an id. The real id is a
// checksum too, but of other things.
func (p provider) labelled() []inputs {
	var all []inputs
	for i, given := range p.given {
		one := inputs{"id": checksum(p.GetName(), i)}
		maps.Copy(one, given)
		one["provider"] = inputs{"apiVersion": p.GetAPIVersion(), "kind": p.GetKind(), "name": p.GetName(), "namespace": p.GetNamespace()}
		all = append(all, one)
	}
	return all
}

func checksum(name string, index int) string {
	return strconv.FormatUint(uint64(adler32.Checksum(fmt.Appendf(nil, "%s=%d", name, index))), 10)
}

var notInKey = regexp.MustCompile(`[^a-z0-9_-]`)

// permute gives every combination of one set of inputs from each provider, under
// the providers' names.
func permute(providers []provider) ([]inputs, error) {
	if len(providers) == 0 {
		return nil, nil
	}
	all := []inputs{{}}
	for _, p := range providers {
		if len(all)*len(p.given) > maxPermutations {
			return nil, fmt.Errorf("its inputs have more than the limit of %d permutations", maxPermutations)
		}
		words := strings.FieldsFunc(notInKey.ReplaceAllString(strings.ToLower(p.GetName()), ""), func(r rune) bool { return r == '-' || r == '_' })
		var next []inputs
		for _, soFar := range all {
			for _, given := range p.labelled() {
				one := maps.Clone(soFar)
				one[strings.Join(words, "_")], one["id"] = given, checksum("", len(next))
				next = append(next, one)
			}
		}
		all = next
	}
	return all, nil
}

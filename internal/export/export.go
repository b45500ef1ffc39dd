// Package export compiles profiles into a MutatingAdmissionPolicy, which the API
// server runs by itself.
//
// A whole set becomes one policy, since a server runs several in no fixed order.
// The policy is a second implementation of profile.Apply, in CEL, and tests hold
// the two to the same results.
package export

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"text/template"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
)

// maxSize leaves room for the copy of the policy that kubectl apply keeps in an
// annotation, which holds 256 KiB. No expression then passes CEL's own limit.
const maxSize = 200_000

// Options say what policy to write.
type Options struct {
	// Name is that of the policy and of its binding.
	Name       string
	APIVersion string
	// LimitRanges are compiled in, since a policy cannot look them up. No change
	// crosses their bounds.
	LimitRanges []*manifest.Object
	// Annotations has the policy act on every pod with a resource annotation, as
	// the webhook does, and not only on those that a profile may select.
	Annotations bool
}

// policy is what the templates are filled in with.
type policy struct {
	Options
	// Profiles are ordered from the strongest.
	Profiles []*compiled
	// Resources are the names that may change. It is empty when none can.
	Resources []string
	// Bounds are those of the LimitRanges, by namespace.
	Bounds map[string][]map[string]string
}

//go:embed *.yaml.tmpl
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("policy.yaml.tmpl").Funcs(functions()).ParseFS(templateFiles, "*"))
})

// Policy returns a policy and its binding as YAML. Each PodProfile must have its
// namespace. If a policy cannot express some profiles, the error names each.
func Policy(profiles []*manifest.Object, o Options) ([]byte, error) {
	if len(validation.IsDNS1123Subdomain(o.Name)) > 0 {
		return nil, fmt.Errorf("%q is not a valid name for a policy", o.Name)
	}
	p := &policy{Options: o}
	var refusals []error
	for _, object := range profiles {
		c, err := compile(object)
		p.Profiles, refusals = append(p.Profiles, c), append(refusals, err)
	}
	if err := errors.Join(refusals...); err != nil {
		return nil, err
	}
	if err := refuseChains(p.Profiles); err != nil {
		return nil, err
	}
	slices.SortStableFunc(p.Profiles, func(a, b *compiled) int { return profile.Compare(a.profile, b.profile) })
	for i, c := range p.Profiles {
		c.Variable = "profile" + strconv.Itoa(i+1)
		p.Resources = append(p.Resources, c.resources...)
	}
	if len(p.Resources) > 0 || o.Annotations {
		p.Resources = append(p.Resources, string(corev1.ResourceCPU), string(corev1.ResourceMemory))
		slices.Sort(p.Resources)
		p.Resources = slices.Compact(p.Resources)
	}
	if err := p.readBounds(); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := templates().Execute(&out, p); err != nil {
		return nil, err
	}
	if out.Len() > maxSize {
		return nil, fmt.Errorf("the policy would have %d bytes, past the limit of %d: export the profiles of some namespaces under another name", out.Len(), maxSize)
	}
	return out.Bytes(), nil
}

// readBounds lists the bounds of the LimitRanges, in thousandths.
func (p *policy) readBounds() error {
	p.Bounds = map[string][]map[string]string{}
	for _, o := range p.LimitRanges {
		var limitRange corev1.LimitRange
		if err := o.Decode(&limitRange); err != nil {
			return err
		}
		reaches := func(c *compiled) bool { return c.profile.Reaches(profile.Namespace{Name: o.GetNamespace()}) }
		if !p.Annotations && !slices.ContainsFunc(p.Profiles, reaches) {
			continue
		}
		for _, item := range limitRange.Spec.Limits {
			if item.Type == corev1.LimitTypePersistentVolumeClaim {
				continue
			}
			byResource := map[corev1.ResourceName]map[string]string{}
			for bound, amounts := range map[string]corev1.ResourceList{"min": item.Min, "max": item.Max, "ratio": item.MaxLimitRequestRatio} {
				for name, amount := range amounts {
					if byResource[name] == nil {
						byResource[name] = map[string]string{"type": string(item.Type), "resource": string(name)}
					}
					byResource[name][bound] = strconv.FormatInt(amount.MilliValue(), 10)
				}
			}
			for _, name := range slices.Sorted(maps.Keys(byResource)) {
				p.Bounds[o.GetNamespace()] = append(p.Bounds[o.GetNamespace()], byResource[name])
			}
		}
	}
	return nil
}

// All is the expression for one list of all the profiles that select a pod, from
// the strongest. It is empty when no profile has the list.
func (p *policy) All(list string) string {
	var terms []string
	for _, c := range p.Profiles {
		if c.Data[list] != nil {
			terms = append(terms, fmt.Sprintf("variables.%s[?%s].orValue([])", c.Variable, literal(list)))
		}
	}
	if len(terms) == 0 && list == containers {
		return "dyn([])"
	}
	return join(terms, " + ")
}

// SecuresContainers reports whether any profile has a security context for containers.
func (p *policy) SecuresContainers() bool {
	return slices.ContainsFunc(p.Profiles, func(c *compiled) bool { return c.secures })
}

// MaySelect is the expression that spares most pods the rest of the policy.
func (p *policy) MaySelect() string {
	var terms []string
	for _, c := range p.Profiles {
		if !slices.Contains(terms, c.maySelect) {
			terms = append(terms, c.maySelect)
		}
	}
	return join(terms, " || ")
}

package profile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
)

// checker keeps the first fault of a profile. It refuses all that the CRDs
// refuse, so that a profile which works offline can be created.
type checker struct{ err *FieldError }

func (c *checker) require(holds bool, at fieldpath.Path, problem string) {
	if !holds && c.err == nil {
		c.err = &FieldError{Path: at, Problem: problem}
	}
}

func (c *checker) valid(at fieldpath.Path, text string, faults func(string) []string, what string) {
	c.require(len(faults(text)) == 0, at, fmt.Sprintf("is invalid: %q is not a valid %s", text, what))
}

func (c *checker) oneOf(at fieldpath.Path, text string, choices ...string) {
	named := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == "" })
	c.require(slices.Contains(choices, text), at, fmt.Sprintf("is %q, but must be one of: %s", text, strings.Join(named, ", ")))
}

func (c *checker) bounded(at fieldpath.Path, value any) {
	size := 0
	switch value := value.(type) {
	case map[string]any:
		size = len(value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			c.bounded(at.Key(key), value[key])
		}
	case []any:
		if key := at[len(at)-1].Key; key != "values" && key != "namespaces" {
			size = len(value)
		}
		for i, element := range value {
			c.require(element != nil, at.Index(i), "is null")
			c.bounded(at.Index(i), element)
		}
	}
	if size > v1alpha1.MaxEntries {
		c.require(false, at, fmt.Sprintf("has %d entries, past the limit of %d", size, v1alpha1.MaxEntries))
	}
}

var (
	kindName    = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,62}$`)
	wholeNumber = regexp.MustCompile(`^\d{1,18}$`)
)

func (c *checker) profile(at fieldpath.Path, spec *v1alpha1.ClusterPodProfileSpec) *Profile {
	p := &Profile{
		priority:   spec.Priority,
		namespaces: c.selector(at.Key("namespaceSelector"), spec.NamespaceSelector),
		pods:       c.selector(at.Key("podSelector"), spec.PodSelector),
		ownerKinds: spec.OwnerKinds,
		rules:      c.rules(at.Key("containers"), spec.Containers),
		cluster:    c.clusterFields(at, spec),
	}
	if spec.SecurityContext != nil {
		p.security = c.securityContext(at.Key("securityContext"), &v1alpha1.SecurityContext{PodSecurityContext: *spec.SecurityContext})
	}
	for i, kind := range spec.OwnerKinds {
		at := at.Key("ownerKinds").Index(i)
		c.require(kindName.MatchString(string(kind)), at, fmt.Sprintf("is invalid: %q is not a kind, such as Deployment", kind))
		c.require(kind != "CronJob", at, "cannot be CronJob: a pod names only its Job, so select Job and a label")
	}
	c.placement(at, &spec.PodProfileSpec)
	return p
}

func (c *checker) selector(at fieldpath.Path, selector *v1alpha1.LabelSelector) labels.Requirements {
	if selector == nil {
		return nil
	}
	var out labels.Requirements
	add := func(at fieldpath.Path, key string, operator selection.Operator, values ...v1alpha1.LabelValue) {
		texts := make([]string, len(values))
		for i, value := range values {
			texts[i] = string(value)
		}
		if r, err := labels.NewRequirement(key, operator, texts); err != nil {
			c.require(false, at, "is invalid: "+err.Error())
		} else {
			out = append(out, *r)
		}
	}
	c.labels(at.Key("matchLabels"), selector.MatchLabels)
	for key, value := range selector.MatchLabels {
		add(at, key, selection.Equals, value)
	}
	operators := map[string]selection.Operator{
		"In": selection.In, "NotIn": selection.NotIn, "Exists": selection.Exists, "DoesNotExist": selection.DoesNotExist,
	}
	for i, r := range selector.MatchExpressions {
		at := at.Key("matchExpressions").Index(i)
		c.requirement(at, r)
		add(at, string(r.Key), operators[r.Operator], r.Values...)
	}
	return out
}

func (c *checker) labels(at fieldpath.Path, set v1alpha1.Labels) {
	for _, key := range slices.Sorted(maps.Keys(set)) {
		c.labelKey(at.Key(key), v1alpha1.LabelKey(key))
		c.labelValue(at.Key(key), set[key])
	}
}

func (c *checker) labelKey(at fieldpath.Path, key v1alpha1.LabelKey) {
	c.valid(at, string(key), validation.IsQualifiedName, "label key")
}

func (c *checker) labelValue(at fieldpath.Path, value v1alpha1.LabelValue) {
	c.valid(at, string(value), validation.IsValidLabelValue, "label value")
}

func (c *checker) requirement(at fieldpath.Path, r v1alpha1.Requirement, moreOperators ...string) {
	c.labelKey(at.Key("key"), r.Key)
	c.oneOf(at.Key("operator"), r.Operator, append([]string{"In", "NotIn", "Exists", "DoesNotExist"}, moreOperators...)...)
	values := at.Key("values")
	switch r.Operator {
	case "Exists", "DoesNotExist":
		c.require(len(r.Values) == 0, values, "must be empty when the operator is "+r.Operator)
	case "Gt", "Lt":
		c.require(len(r.Values) == 1 && wholeNumber.MatchString(string(r.Values[0])), values, "must be one whole number when the operator is "+r.Operator)
	default:
		c.require(len(r.Values) > 0, values, "must not be empty when the operator is "+r.Operator)
	}
	for i, value := range r.Values {
		c.labelValue(values.Index(i), value)
	}
}

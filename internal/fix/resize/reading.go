package resize

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// maxNumbers bounds what is read from one policy.
const maxNumbers = 12

// reading is a policy as mere text. It only suggests what to try.
type reading struct {
	// own is the policy with its parameters, and template the code that a
	// constraint shares with others.
	own, template string
}

func (s *search) read(r tally.Rule) reading {
	if known, ok := s.readings[r]; ok {
		return known
	}
	var text reading
	set := s.Pod.Cluster.Rules
	for _, o := range set.All() {
		switch group := o.Group(); {
		case o.GetName() != r.Name:
		case r.Stage == result.StageKyverno && strings.HasSuffix(group, "kyverno.io"):
			text.own += textAt(o, "spec")
		case r.Stage == result.StageGatekeeper && group == "constraints.gatekeeper.sh":
			text.own += textAt(o, "spec", "parameters")
			if template := set.Get("templates.gatekeeper.sh", "ConstraintTemplate", "", strings.ToLower(o.GetKind())); template != nil {
				text.template += textAt(template, "spec", "targets")
			}
		case r.Stage == result.StageVAP && o.GetKind() == "ValidatingAdmissionPolicy":
			text.own += textAt(o, "spec")
			kind, _ := fieldpath.Keys("spec", "paramKind", "kind").Get(o.Object)
			for _, parameter := range set.All() {
				if parameter.GetKind() == kind && s.bindsTo(r.Name, parameter) {
					text.own += textAt(parameter, "data") + textAt(parameter, "spec")
				}
			}
		}
	}
	s.readings[r] = text
	return text
}

// bindsTo reports whether a binding of the policy may take an object as its parameter.
func (s *search) bindsTo(policy string, parameter *manifest.Object) bool {
	bindings := s.Pod.Cluster.Rules.OfKind("admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding")
	return parameter.GetKind() != "Secret" && slices.ContainsFunc(bindings, func(b *manifest.Object) bool {
		bound, _ := fieldpath.Keys("spec", "policyName").Get(b.Object)
		name, named := fieldpath.Keys("spec", "paramRef", "name").Get(b.Object)
		return bound == policy && (!named || name == parameter.GetName())
	})
}

func textAt(o *manifest.Object, keys ...string) string {
	value, _ := fieldpath.Keys(keys...).Get(o.Object)
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // decoded JSON always encodes
	return strings.ReplaceAll(b.String(), `\n`, " ")
}

// policies lists the policies that refuse an attempt, each with what it says.
func (a *attempt) policies() (rules []tally.Rule, said map[tally.Rule]string) {
	said = map[tally.Rule]string{}
	for _, f := range a.Findings {
		if r := tally.RuleOf(f); r.IsPolicy() && f.Severity == result.Error {
			if said[r] == "" {
				rules = append(rules, r)
			}
			said[r] += f.Message + "\n"
		}
	}
	return rules, said
}

// mentions reports whether a policy that refuses an attempt has a word in it.
func (s *search) mentions(a *attempt, word string, inTemplate bool) bool {
	rules, said := a.policies()
	return slices.ContainsFunc(rules, func(r tally.Rule) bool {
		text := s.read(r)
		return strings.Contains(strings.ToLower(said[r]+text.own), word) || inTemplate && strings.Contains(text.template, word)
	})
}

var (
	token  = regexp.MustCompile(`[\w./\[\]-]*\w\]?`)
	number = regexp.MustCompile(`^\d+(\.\d+)?(m|[kMGT]|[KMGT]i)?$`)
)

// numbersIn lists the numbers in a text, from the largest.
func numbersIn(text string, keep func(resource.Quantity, string) bool) []resource.Quantity {
	var found []resource.Quantity
	for _, word := range token.FindAllString(text, -1) {
		for part := range strings.SplitSeq(word, "-") { // Kyverno writes a range as 100m-2
			if !number.MatchString(part) {
				continue
			}
			q, err := quantity.Parse(part)
			if err == nil && q.Sign() > 0 && keep(q, part) && !slices.ContainsFunc(found, q.Equal) && len(found) < maxNumbers {
				found = append(found, q)
			}
		}
	}
	slices.SortFunc(found, func(a, b resource.Quantity) int { return b.Cmp(a) })
	return found
}

// moves lists what might satisfy the rules that refuse an attempt, gentlest first.
func (s *search) moves(a *attempt) []move {
	var moves, stated []move
	for _, r := range s.ranges {
		if a.Left.By(r.rule) > 0 {
			moves = append(moves, r.fit)
		}
	}
	rules, said := a.policies()
	for _, r := range rules {
		text := s.read(r)
		numbers := slices.Concat(
			numbersIn(text.own, func(resource.Quantity, string) bool { return true }),
			// A message also quotes what the pod has, and code is full of plain numbers.
			numbersIn(said[r], func(q resource.Quantity, _ string) bool { return !a.holds(q) }),
			numbersIn(text.template, func(_ resource.Quantity, word string) bool { return word[len(word)-1] > '9' }),
		)
		all := strings.ToLower(said[r] + text.own + text.template)
		general := strings.Contains(all, "limits") && !strings.Contains(all, "cpu") && !strings.Contains(all, "memory")
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
			if general || strings.Contains(all, string(name)) {
				moves = append(moves, movesBy(r, name, numbers)...)
				stated = append(stated, toStated(quantity.Request(name)), toStated(quantity.Limit(name)))
			}
		}
	}
	return append(moves, stated...)
}

func movesBy(r tally.Rule, name corev1.ResourceName, numbers []resource.Quantity) []move {
	const mostCores, leastBytes, widestRatio = 512, 1 << 20, 100
	var ratios, lowering, raising []move
	for _, q := range numbers {
		n := q.AsApproximateFloat64()
		if n > 1 && n <= widestRatio {
			ratios = append(ratios, withinRatio(name, q, r))
		}
		if name == corev1.ResourceCPU && n <= mostCores || name != corev1.ResourceCPU && n >= leastBytes {
			lowering = append(lowering, atMost(quantity.Request(name), q, r), atMost(quantity.Limit(name), q, r))
			raising = append(raising, atLeast(quantity.Request(name), q, r), atLeast(quantity.Limit(name), q, r))
		}
	}
	slices.Reverse(raising)
	return slices.Concat(ratios, []move{withinRatio(name, resource.MustParse("1"), r)}, raising, lowering)
}

func (a *attempt) holds(q resource.Quantity) bool {
	for _, c := range a.Pod.Result.Containers {
		for _, held := range size.Of(c.Resources) {
			if q.Equal(held) {
				return true
			}
		}
	}
	return false
}

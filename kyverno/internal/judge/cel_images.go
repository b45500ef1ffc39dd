package judge

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	policiesv1beta1 "github.com/kyverno/api/api/policies.kyverno.io/v1beta1"
	"github.com/kyverno/kyverno/ext/wildcard"
	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// compileImageValidating handles an ImageValidatingPolicy, which cannot run
// offline. A ValidatingPolicy that refuses everything finds out what it matches.
func (c *cluster) compileImageValidating(o *unstructured.Unstructured) ([]*policy, error) {
	var typed policiesv1beta1.ImageValidatingPolicy
	if err := convert(o, &typed); err != nil {
		return nil, err
	}
	source := c.celSourceOf(o)
	probe, err := newValidatingPolicy(func(unknown mask.Unknown) celSource { return refusingAll(source(unknown)) })
	if probe == nil || err != nil || probe.enforced == no {
		return nil, err
	}
	run := func(ctx context.Context, r *review) outcome {
		var out outcome
		if r.inNamespace(probe.namespaces) == no || passesUnverified(typed.Spec, r.object) {
			return out
		}
		results, doubt := probe.evaluate(ctx, r)
		if doubt != "" || slices.ContainsFunc(results, func(result engineapi.RuleResponse) bool { return result.Status() != engineapi.RuleStatusSkip }) {
			out.undecided("policy "+probe.name, checksImages)
		}
		return out
	}
	return []*policy{{step: wire.Validate, binding: true, run: run}}, nil
}

func refusingAll(source celSource) celSource {
	if spec, ok := source.policy.Object["spec"].(map[string]any); ok {
		delete(spec, "variables")
		delete(spec, "auditAnnotations")
		spec["validations"] = []any{map[string]any{"expression": "false"}}
	}
	for _, exception := range source.exceptions {
		for i := range exception.Spec.PolicyRefs {
			ref := &exception.Spec.PolicyRefs[i]
			ref.Kind = strings.Replace(ref.Kind, "ImageValidating", "Validating", 1)
		}
	}
	return source
}

// ofAllImages is the shape of an expression that holds when there is no image.
var ofAllImages = regexp.MustCompile(`^(images\.\w+(\.(map|filter)\(\))*\.all\(\)(&&|$))+$`)

// outermost is an expression without its spaces and what stands in parentheses.
func outermost(expression string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		inside := depth > 0
		switch r {
		case '(':
			depth++
		case ')':
			depth--
			inside = depth > 0
		}
		if inside || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, expression)
}

// passesUnverified reports whether the policy asks something of all the images
// that it selects, and nothing else, while it selects none of the object's.
func passesUnverified(spec policiesv1beta1.ImageValidatingPolicySpec, object *unstructured.Unstructured) bool {
	aboutMore := func(v admissionregistrationv1.Validation) bool {
		return !ofAllImages.MatchString(outermost(v.Expression))
	}
	if len(spec.MatchImageReferences) == 0 || len(spec.ImageExtractors) > 0 || slices.ContainsFunc(spec.Validations, aboutMore) {
		return false
	}
	images := imagesIn(object.Object["spec"])
	for _, reference := range spec.MatchImageReferences {
		selected := func(image string) bool { return wildcard.Match(reference.Glob, image) }
		if reference.Glob == "" || strings.ContainsAny(reference.Glob, `[{\`) || slices.ContainsFunc(images, selected) {
			return false
		}
	}
	return true
}

func imagesIn(node any) []string {
	var images []string
	switch node := node.(type) {
	case []any:
		for _, element := range node {
			images = append(images, imagesIn(element)...)
		}
	case map[string]any:
		if image, ok := node["image"].(string); ok {
			images = append(images, image)
		}
		for _, value := range node {
			images = append(images, imagesIn(value)...)
		}
	}
	return images
}

package producer

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// claims renders the volume claims of the finished pod. One without a readable
// size is left out: no server stores it, and a LimitRange would only repeat the
// fault.
func (b *builder) claims(templates []any, podName string, scope *expr.Scope) (claims []*corev1.PersistentVolumeClaim) {
	if b.lostQuantity() {
		return nil
	}
	for _, template := range scope.List(scope.With("pod", b.pod).Render(templates)) {
		claim := &corev1.PersistentVolumeClaim{}
		content, faults := manifest.Conform(scope.Map(template), claim)
		if err := manifest.Convert(content, claim); err != nil {
			scope.Fail(err)
		}
		named, _ := fieldpath.Keys("spec", "volumes").Named(claim.Name).Key("persistentVolumeClaim", "claimName").Get(b.pod)
		if name, ok := named.(string); ok {
			claim.Name = name
		} else {
			claim.Name += "-" + podName + "-0"
		}
		claim.Namespace = (&unstructured.Unstructured{Object: b.pod}).GetNamespace()
		for _, fault := range faults {
			if !fault.Unknown && !b.isBadQuantity(fault.Value) {
				b.findings = append(b.findings, b.finding(result.Error, nil, fmt.Sprintf("in volume claim %s, %s", claim.Name, fault)))
			}
		}
		if _, sized := claim.Spec.Resources.Requests[corev1.ResourceStorage]; sized {
			claims = append(claims, claim)
		}
	}
	return claims
}

// lostQuantity reports whether one of the owner's fields of type Quantity is at
// fault. A claim would then get a default size that the user did not ask for.
func (b *builder) lostQuantity() bool {
	return slices.ContainsFunc(b.findings, func(f result.Finding) bool {
		return f.Stage == result.StageValidation && slices.ContainsFunc(b.Types, func(t format.FieldType) bool { return t.Type == "Quantity" && t.Path == f.Path })
	})
}

// isBadQuantity reports whether the review of the owner's quantities has a
// finding for a value already.
func (ev *evaluation) isBadQuantity(value any) bool {
	var crd map[string]any
	if definition := ev.catalogue.set.CRD(ev.owner.GroupVersionKind().GroupKind()); definition != nil {
		crd = definition.Object
	}
	return slices.ContainsFunc(quantity.Review(ev.owner.Object, crd), func(issue quantity.Issue) bool {
		return issue.Kind == quantity.Invalid && quantity.Text(issue.Value) == quantity.Text(value)
	})
}

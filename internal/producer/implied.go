package producer

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// Implied predicts the pods of the custom resources that an operator makes by
// itself for an object, as cert-manager makes Certificates for an Ingress.
func (c *Catalogue) Implied(o *manifest.Object) (all Spawned) {
	for _, e := range c.byImplier[o.GroupVersionKind().GroupKind()] {
		implied, findings := e.implied(o)
		all.Findings = append(all.Findings, findings...)
		for _, owner := range implied {
			// An operator leaves alone what somebody else wrote.
			if c.set.Get(owner.Group(), owner.GetKind(), owner.GetNamespace(), owner.GetName()) != nil {
				continue
			}
			spawned := c.Spawn(owner)
			// Of the objects that imply one resource any may come first, but it is made only once.
			first, shared := c.firstImpliers()[owner.Ref()]
			for _, pod := range spawned.Pods {
				pod.StandsIn = pod.StandsIn || shared && first != o.Ref()
				all.Pods = append(all.Pods, pod)
			}
			all.Findings = append(all.Findings, spawned.Findings...)
		}
	}
	return all
}

func (e *entry) implied(o *manifest.Object) (implied []*manifest.Object, findings []result.Finding) {
	if !hasKey(e.head.Implied.Keys, o.GetLabels(), o.GetAnnotations()) {
		return nil, nil
	}
	findings = e.evaluate(o, func(ev *evaluation) {
		for _, content := range ev.scope.List(ev.scope.Render(ev.Implied.Objects)) {
			implied = append(implied, manifest.New(ev.scope.Map(content), o.Origin).InNamespace(o.GetNamespace()))
		}
	})
	if findings != nil {
		return nil, findings
	}
	return implied, nil
}

func (c *Catalogue) findFirstImpliers() map[result.Ref]result.Ref {
	first := map[result.Ref]result.Ref{}
	for _, o := range slices.Backward(c.set.OfKinds(func(kind schema.GroupKind) bool { return len(c.byImplier[kind]) > 0 })) {
		for _, e := range c.byImplier[o.GroupVersionKind().GroupKind()] {
			implied, _ := e.implied(o) // the object's own check reports a failure
			for _, owner := range implied {
				first[owner.Ref()] = o.Ref()
			}
		}
	}
	return first
}

// Retires reports whether an operator takes a built-in workload over, and scales
// it down to nothing.
func (c *Catalogue) Retires(workload *manifest.Object) bool {
	return c.retired()[workload.Ref().Unversioned()]
}

func (c *Catalogue) findRetired() map[result.Ref]bool {
	retired := map[result.Ref]bool{}
	for kind, entries := range c.byOwner {
		for _, owner := range c.set.OfKind(kind.Group, kind.Kind) {
			for _, e := range entries {
				if e.replaces != nil && e.head.Retires == nil {
					e = e.replaces
				}
				if p, err := e.load(); err != nil || p.Retires == nil {
					continue
				}
				_ = e.evaluate(owner, func(ev *evaluation) { // the owner's own check reports a failure
					for _, ref := range ev.scope.List(ev.scope.Render(ev.Retires)) {
						retired[result.Ref{Kind: textAt(ref, "kind"), Namespace: owner.GetNamespace(), Name: textAt(ref, "name")}] = true
					}
				})
			}
		}
	}
	return retired
}

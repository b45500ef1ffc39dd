package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// doubtUnknown deals with the fields of a pod that hold a mere placeholder. A
// refusal that only they cause is undecided, and so is a pass by rules that judge them.
func (cl *Cluster) doubtUnknown(pod *Pod, unknown []fieldpath.Path) {
	for _, a := range append([]*admit.Admitted{pod.Admitted}, pod.workloads...) {
		a.Findings = slices.Clone(a.Findings)
		for i, f := range a.Findings {
			// A placeholder is valid by itself, but its request may be above a default limit.
			invalid := f.Stage == result.StageValidation && !slices.ContainsFunc(f.Violations, func(v result.Violation) bool { return strings.HasPrefix(v.Field, "resources.requests") })
			if f.Severity != result.Error || invalid || f.Stage == result.StageProducer {
				continue
			}
			undecidedOnPod := slices.IndexFunc(pod.Admitted.Findings, func(g result.Finding) bool { return g.Severity == result.Undecided && idOf(g) == idOf(f) })
			if cause := cl.unknownCause(f, unknown); cause != nil {
				a.Findings[i] = doubted(f, fmt.Sprintf("its answer depends on %s, which podtailor does not know", cause))
			} else if a != pod.Admitted && undecidedOnPod >= 0 && !slices.ContainsFunc(pod.Admitted.Findings, idOf(f).refuses) {
				a.Findings[i] = pod.Admitted.Findings[undecidedOnPod]
			}
		}
	}
	i := slices.IndexFunc(unknown, func(at fieldpath.Path) bool { return cl.judges(pod.Admitted.Namespace, at) })
	if i >= 0 && result.VerdictOf(pod.Admitted.Findings) == result.Fits {
		pod.Admitted.Findings = append(pod.Admitted.Findings, result.Finding{
			Stage: result.StageProducer, Severity: result.Undecided, Rule: "unknown-field",
			Message: fmt.Sprintf("the rules judge %s, which podtailor does not know", unknown[i]),
			Hint:    "state it in the resource, or add it to the producer",
		})
	}
}

// inContainer splits a path of a pod into a container, if any, and the path within
// that. field is the name of the container's or pod's field.
func inContainer(at fieldpath.Path) (container string, within fieldpath.Path, field string) {
	if len(at) > 3 && at[2].Kind == fieldpath.ByName {
		return at[2].Key, at[3:], at[3].Key
	}
	return "", at, at[min(1, len(at)-1)].Key
}

// unknownCause returns a placeholder that explains a refusal, or nil where a known field is at fault too.
func (cl *Cluster) unknownCause(f result.Finding, unknown []fieldpath.Path) (cause fieldpath.Path) {
	violations := f.Violations
	if len(violations) == 0 {
		violations = []result.Violation{{}}
	}
	for _, v := range violations {
		at, _ := fieldpath.Parse(v.Field) // an unreadable field is no field
		i := slices.IndexFunc(unknown, func(path fieldpath.Path) bool {
			container, within, field := inContainer(path)
			switch {
			case container != "" && v.Container != "" && container != v.Container:
				return false
			case f.Stage == result.StageScheduler && !f.About("resources"):
				return slices.Contains([]string{"tolerations", "nodeSelector", "affinity"}, field)
			case len(at) > 0:
				return at.HasPrefix(within) || within.HasPrefix(at) || field == "securityContext" && at[0].Key != "resources" && f.About(field)
			case len(f.Mentions) > 0:
				return f.About(field)
			}
			rule := cl.Chain.Rules().Behind(f)
			return rule.ReadsUnnamed || rule.Reads.Has(field)
		})
		if i < 0 {
			return nil
		}
		cause = unknown[i]
	}
	return cause
}

// judges reports whether rules might refuse another value at a path. That is not asked
// of images and labels, whose placeholders are what rules refuse most readily.
func (cl *Cluster) judges(namespace request.Namespace, at fieldpath.Path) bool {
	_, within, field := inContainer(at)
	nodes := len(cl.Rules.OfKind("", "Node")) > 0
	switch field {
	case "image", "labels", "annotations":
		return false
	case "tolerations", "nodeSelector", "affinity":
		return nodes || cl.Chain.Rules().MayRead(namespace, at)
	case format.OnReplicas:
		return nodes || slices.ContainsFunc(cl.Rules.OfKind("", "ResourceQuota"), func(o *manifest.Object) bool { return o.GetNamespace() == namespace.Name })
	case "resources":
	default:
		return cl.Chain.Rules().MayRead(namespace, at)
	}
	key, one := quantity.KeyAt(within.String())
	return nodes && (!one || key.List == quantity.Requests) || cl.Chain.Rules().MayRead(namespace, at) ||
		slices.ContainsFunc(cl.Rules.OfKind("", "LimitRange"), func(o *manifest.Object) bool { return o.GetNamespace() == namespace.Name && (!one || bounds(o, key)) }) ||
		slices.ContainsFunc(cl.Rules.OfKind("", "ResourceQuota"), func(o *manifest.Object) bool {
			hard, _, _ := unstructured.NestedMap(o.Object, "spec", "hard")
			return o.GetNamespace() == namespace.Name && slices.ContainsFunc(slices.Collect(maps.Keys(hard)), func(name string) bool {
				return !one || quantity.InQuota(name) == key
			})
		})
}

// bounds reports whether a LimitRange may refuse some amount of a resource. A default request cannot.
func bounds(limitRange *manifest.Object, key quantity.Key) bool {
	items, _, _ := unstructured.NestedSlice(limitRange.Object, "spec", "limits")
	return slices.ContainsFunc(items, func(item any) bool {
		return slices.ContainsFunc([]string{"min", "max", "maxLimitRequestRatio", "default"}, func(field string) bool {
			_, found := fieldpath.Keys(field, string(key.Resource)).Get(item)
			return found
		})
	})
}

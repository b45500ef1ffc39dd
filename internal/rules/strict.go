package rules

import (
	"errors"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/spelling"
)

// maxErrors bounds the slips that one error lists.
const maxErrors = 20

// checkSlips refuses what a person has mistyped in the objects, since that would
// empty a rule without a word. What came from a cluster always opens.
func (l Loader) checkSlips(set *Set, objects []*manifest.Object) (warnings []result.Finding, err error) {
	snapshots := map[string]bool{}
	for _, o := range objects {
		snapshots[o.Origin.File] = snapshots[o.Origin.File] || isHeader(o)
	}
	var errs []error
	for _, o := range objects {
		isExported := snapshots[o.Origin.File] || spelling.IsExported(o)
		slips, refused := spelling.Repeats(o), len(errs)
		if !isExported {
			slips = append(slips, spelling.Kind(o, set)...)
		}
		if set.bearsOnPods(o) {
			slips = append(slips, spelling.Fields(o, set)...)
		}
		for _, slip := range slips {
			switch {
			case !isExported && slip.Certain:
				errs = append(errs, slip.Err(o))
			// An export that someone has edited may have a slip too.
			case !isExported || slip.Hint != "":
				warnings = append(warnings, slip.Finding(o, false))
			}
		}
		if isExported || len(errs) > refused {
			continue
		}
		if err := l.validate(o); err != nil {
			errs = append(errs, err)
		}
	}
	return warnings, errors.Join(errs[:min(len(errs), maxErrors)]...)
}

// kindsByGroup lists every kind of the groups that hold rules and gain new kinds
// seldom, if ever.
var kindsByGroup = map[string][]string{
	"": {
		"Namespace", "ResourceQuota", "LimitRange", "Node", "ServiceAccount", "ConfigMap", "Secret", "Pod", "PodTemplate", "ReplicationController",
		"Service", "Endpoints", "Event", "PersistentVolume", "PersistentVolumeClaim", "Binding", "ComponentStatus",
	},
	"node.k8s.io": {"RuntimeClass"},
	"admissionregistration.k8s.io": {
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
		"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration",
	},
	"templates.gatekeeper.sh": {"ConstraintTemplate"},
	"podtailor.dev":           {"PodProfile", "ClusterPodProfile", "PodProducer", HeaderKind},
}

func (l Loader) validate(o *manifest.Object) error {
	kinds, closed := kindsByGroup[o.Group()]
	// Other tools' files have versions without a group too, such as Helm's v2.
	closed = closed && (o.Group() != "" || o.GetAPIVersion() == "v1")
	switch {
	case closed && !slices.Contains(kinds, o.GetKind()):
		return o.Errorf(fieldpath.Keys("kind"), "%s has no such kind; it has %s", o.GetAPIVersion(), strings.Join(kinds, ", "))
	// The readers of podtailor's own kinds have their own words for this.
	case o.Ref().Name == "" && o.Group() != "podtailor.dev" && IsRule(o.GroupVersionKind().GroupKind()):
		return o.Errorf(fieldpath.Keys("metadata"), "metadata.name is required")
	case l.Validate != nil:
		return l.Validate(o)
	}
	return nil
}

package check

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// findings lists what was said of the owner, of the objects between, and of the
// pod, in the order in which a cluster would meet them. What was said of an
// ancestor is not said again of its descendants.
func (p *Pod) findings() []result.Finding {
	var all []result.Finding
	add := func(findings []result.Finding, about result.Ref, within fieldpath.Path) {
		earlier := all
		for _, f := range p.Cluster.doubtCurable(findings, earlier) {
			if slices.ContainsFunc(earlier, func(e result.Finding) bool { return onlyRepeats(e, f) }) {
				continue
			}
			if f.Severity == result.Error && len(f.Violations) == 0 { // an operator refuses the field
				f.Violations = []result.Violation{{Reason: result.Invalid, Field: f.Path}}
			}
			if f.Object == (result.Ref{}) {
				f.Object = about
			}
			if path, err := fieldpath.Parse(f.Path); err == nil && f.Path != "" && f.Origin.File == "" {
				f.Origin = p.Owner.Locate(within.Join(path))
			}
			all = append(all, f)
		}
	}
	for _, f := range p.App.Dropped(p.Owner) {
		f.Stage = result.StageValidation
		all = append(all, f)
	}
	for _, a := range p.ancestors {
		add(a.Findings, manifest.New(a.Object.Object, p.Owner.Origin).Ref(), nil)
	}
	if p.Spawned != nil {
		add(p.Spawned.Findings, result.Ref{}, nil)
	}
	for _, a := range p.workloads {
		add(a.Findings, manifest.New(a.Object.Object, p.Owner.Origin).Ref(), nil)
	}
	add(p.Admitted.Findings, result.Ref{}, predict.TemplatePath(p.Owner.GetKind()))
	all = append(all, p.claims.Findings...)
	// The pod was placed without tolerations that could not be read.
	if slices.ContainsFunc(all, func(f result.Finding) bool {
		return f.Stage == result.StageValidation && len(f.Causes) == 0 && strings.Contains(f.Path, "tolerations")
	}) {
		all = slices.DeleteFunc(all, func(f result.Finding) bool { return f.Stage == result.StageScheduler })
	}
	return all
}

// onlyRepeats reports whether a finding on a descendant only repeats an earlier one.
func onlyRepeats(earlier, f result.Finding) bool {
	if earlier.Stage != f.Stage || earlier.Severity != f.Severity || earlier.Rule != f.Rule {
		return false
	}
	switch f.Stage {
	case result.StageValidation:
		return earlier.Message == f.Message || sameFaults(earlier, f)
	case result.StageVAP, result.StageMAP, result.StageGatekeeper, result.StageKyverno:
		return !slices.ContainsFunc(f.Containers, func(name string) bool { return !slices.Contains(earlier.Containers, name) })
	default:
		return false
	}
}

// sameFaults reports whether all that validation holds against a descendant
// follows from an earlier finding.
func sameFaults(earlier, f result.Finding) bool {
	misnamed := slices.ContainsFunc(earlier.Violations, func(e result.Violation) bool { return e.Path == "metadata.name" })
	follows := func(v result.Violation) bool {
		return misnamed && slices.Contains([]string{"metadata.name", "metadata.generateName", "metadata.ownerReferences.name"}, v.Path) ||
			slices.ContainsFunc(earlier.Violations, func(e result.Violation) bool {
				// A custom resource may hold the pod's field anywhere, and its schema has other words than the decoder.
				return e.Container == v.Container && strings.HasSuffix(e.Field, v.Field) && (e.Detail == v.Detail || len(f.Causes) == 0 && v.Field != "")
			})
	}
	return len(earlier.Causes) > 0 && len(f.Violations) > 0 && !slices.ContainsFunc(f.Violations, func(v result.Violation) bool { return !follows(v) })
}

// locate gives each finding its place in the user's own files: the faulty line
// where they wrote it, else the object, else what declares the app. object is
// nil for the app's own findings.
func locate(app *source.App, object *manifest.Object, findings []result.Finding) []result.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		f := &findings[i]
		written := object != nil && object.Origin.Line > 0
		switch {
		case f.CausedBy != nil:
		case f.Origin.Line > 0 && (object == nil || f.Stage == result.StageValues || written && f.Origin.File == object.Origin.File && f.Path != ""):
			f.At = f.Origin
		case written:
			f.At = object.Origin
			if len(f.Containers) > 0 {
				f.At = containerLine(object, f.Containers[0])
			}
		case app.Origin.File != "" || object == nil:
			f.At = app.Origin
		default:
			f.At = object.Origin
		}
	}
	return findings
}

// containerLine is where a workload spells out a container, else its own line.
func containerLine(owner *manifest.Object, name string) result.Origin {
	for _, list := range []string{"containers", "initContainers"} {
		path := predict.TemplatePath(owner.GetKind()).Key("spec", list).Named(name)
		if _, ok := path.Get(owner.Object); ok {
			return owner.Locate(path)
		}
	}
	return owner.Origin
}

package producer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/result"
)

const assumption = "assumption"

var severities = []string{string(result.Error), string(result.Warning), string(result.Undecided), assumption}

// run is one producer at work on one object.
type run struct {
	*producer
	// owner is nil for an injector, whose object is the pod.
	owner    *manifest.Object
	object   map[string]any
	operator *install
	scope    *expr.Scope
	// guesses are the assumptions about the version.
	guesses []string
	// planning guards the scope once settings have been handed out.
	planning sync.Mutex
}

func (p *producer) start(owner *manifest.Object, object, namespace map[string]any) *run {
	r := &run{producer: p, owner: owner, object: object, operator: &install{}}
	given := p.env.Scope(map[string]any{
		"object": expr.WithoutNulls(object), "namespaceObject": namespace, "kubeVersion": p.catalogue.kubeVersion,
		"snapshot": p.catalogue.set.Snapshot && len(p.catalogue.set.Hidden) == 0,
	})
	for _, in := range p.installs {
		if given.With("operator", in.variable()).Define(p.Variables).True(p.Operator.When) {
			r.operator = in
			break
		}
	}
	given = given.With("operator", r.operator.variable())
	r.scope = given.Define(p.Variables)
	r.scope = given.With("version", r.settleVersion()).Define(p.Variables)
	return r
}

// said is what a producer has to say about a pod.
type said struct {
	findings    []result.Finding
	assumptions []string
}

func (r *run) say(into *said, scope *expr.Scope, notes []noteSpec) {
	for _, note := range notes {
		if !scope.True(note.When) {
			continue
		}
		severity, message := choose(scope, note.Severity, severities...), scope.Text(note.Message)
		if severity == assumption {
			into.assumptions = append(into.assumptions, message)
			continue
		}
		f := r.finding(result.Severity(severity), path(scope, note.Path), message)
		f.Hint = scope.Text(note.Hint)
		names, _ := scope.Render(note.Containers).([]any)
		for _, name := range names {
			f.Containers = append(f.Containers, fmt.Sprint(name))
		}
		into.findings = append(into.findings, f)
	}
}

func (r *run) finding(severity result.Severity, at fieldpath.Path, message string) result.Finding {
	f := result.Finding{Stage: result.StageProducer, Severity: severity, Rule: r.name, Message: message, Path: at.String()}
	if r.owner != nil {
		f.Object, f.Origin = r.owner.Ref(), r.owner.Locate(at)
	}
	return f
}

// failure is the finding for an evaluation that went wrong.
func (r *run) failure(err error) result.Finding {
	f := r.finding(result.Undecided, nil, fmt.Sprintf("cannot tell what %s does: %v", r.Title, err))
	if failed, ok := errors.AsType[*expr.Error](err); ok {
		fieldpath.Walk(fieldpath.Keys("spec"), r.source.Object["spec"], func(at fieldpath.Path, value any) {
			if text, _ := value.(string); f.Hint == "" && (text == failed.Source || strings.Contains(text, "${"+failed.Source+"}")) {
				f.Hint = fmt.Sprintf("the expression at %s reads: %s", r.source.Locate(at), strings.Join(strings.Fields(failed.Source), " "))
			}
		})
	}
	return f
}

// unreadable is the finding for a built-in document that does not load.
func (e *entry) unreadable(err error) result.Finding {
	return result.Finding{Stage: result.StageProducer, Severity: result.Undecided, Rule: e.name, Message: err.Error()}
}

// path renders and parses a path.
func path(scope *expr.Scope, template string) fieldpath.Path {
	p, err := fieldpath.Parse(scope.Text(template))
	if err != nil {
		scope.Fail(err)
	}
	return p
}

// choose renders one of a few words. An empty template gives the first.
func choose(scope *expr.Scope, template string, choices ...string) string {
	if template == "" {
		return choices[0]
	}
	word := scope.Text(template)
	if !slices.Contains(choices, word) {
		scope.Fail(fmt.Errorf("%q is not one of %s", word, strings.Join(choices, ", ")))
	}
	return word
}

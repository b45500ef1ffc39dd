package producer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/result"
)

// evaluation is one producer at work on one object.
type evaluation struct {
	*producer
	// owner is nil for an injector, whose object is the pod.
	owner    *manifest.Object
	object   map[string]any
	operator *install
	scope    *expr.Scope
	// basis says what the prediction rests on: a version, or examples.
	basis remarks
}

func (p *producer) start(owner *manifest.Object, object, namespace map[string]any) *evaluation {
	ev := &evaluation{producer: p, owner: owner, object: object, operator: &install{}}
	given := p.env.Scope(map[string]any{
		"object": expr.WithoutNulls(object), "namespaceObject": namespace, "kubeVersion": p.catalogue.kubeVersion,
		"snapshot": p.catalogue.set.Snapshot && len(p.catalogue.set.Hidden) == 0,
	})
	for _, in := range p.installs {
		if given.With("operator", in.variable()).Define(p.Variables).True(p.Operator.When) {
			ev.operator = in
			break
		}
	}
	given = given.With("operator", ev.operator.variable())
	ev.scope = given.Define(p.Variables)
	version, assumed := ev.settleVersion()
	ev.scope = given.With("version", version).With("versionAssumed", assumed).Define(p.Variables)
	if n := p.Evidence.Examples; n > 0 {
		examples := fmt.Sprintf("%d examples", n)
		if n == 1 {
			examples = "1 example"
		}
		ev.basis.assumptions = append(ev.basis.assumptions, fmt.Sprintf("what %s does was learnt from %s", p.Title, examples))
		ev.basis.gaps = append(ev.basis.gaps, result.Gap{Reason: result.Learnt, Name: p.name, Examples: n})
	}
	return ev
}

// evaluate runs a few of the producer's expressions on an object, and returns any failure.
func (e *entry) evaluate(o *manifest.Object, do func(*evaluation)) []result.Finding {
	p, err := e.load()
	if err != nil {
		return []result.Finding{e.unreadable(err)}
	}
	content, _ := p.typed(o)
	ev := p.start(o, content, p.catalogue.namespace(o.GetNamespace()))
	do(ev)
	if err := ev.scope.Finish(); err != nil {
		return []result.Finding{ev.failure(err)}
	}
	return nil
}

// remarks are what a producer has to say about a pod.
type remarks struct {
	findings    []result.Finding
	assumptions []string
	gaps        []result.Gap
}

func (r remarks) clone() remarks {
	return remarks{slices.Clone(r.findings), slices.Clone(r.assumptions), slices.Clone(r.gaps)}
}

func (ev *evaluation) addNotes(into *remarks, scope *expr.Scope, notes []format.Note) {
	for _, note := range notes {
		if !scope.True(note.When) {
			continue
		}
		severity, message := scope.OneOf(note.Severity, format.Severities...), scope.Text(note.Message)
		if severity == format.Assumption {
			into.assumptions = append(into.assumptions, message)
			continue
		}
		f := ev.finding(result.Severity(severity), scope.Path(note.Path), message)
		f.Hint = scope.Text(note.Hint)
		if note.Advice != "" && f.Severity == result.Warning {
			f.Stage, f.Rule = result.StageAdvice, note.Advice
		}
		names, _ := scope.Render(note.Containers).([]any)
		for _, name := range names {
			f.Containers = append(f.Containers, fmt.Sprint(name))
		}
		into.findings = append(into.findings, f)
	}
}

func (ev *evaluation) finding(severity result.Severity, at fieldpath.Path, message string) result.Finding {
	f := result.Finding{Stage: result.StageProducer, Severity: severity, Rule: ev.name, Message: message, Path: at.String()}
	if ev.owner != nil {
		f.Object, f.Origin = ev.owner.Ref(), ev.owner.Locate(at)
	}
	return f
}

// failure is the finding for an evaluation that went wrong.
func (ev *evaluation) failure(err error) result.Finding {
	f := ev.finding(result.Undecided, nil, fmt.Sprintf("cannot tell what %s does: %v", ev.Title, err))
	if failed, ok := errors.AsType[*expr.Error](err); ok {
		fieldpath.Walk(fieldpath.Keys("spec"), ev.source.Object["spec"], func(at fieldpath.Path, value any) {
			if text, _ := value.(string); f.Hint == "" && (text == failed.Source || strings.Contains(text, "${"+failed.Source+"}")) {
				f.Hint = fmt.Sprintf("the expression at %s reads: %s", ev.source.Locate(at), strings.Join(strings.Fields(failed.Source), " "))
			}
		})
	}
	return f
}

// unreadable is the finding for a built-in document that does not load.
func (e *entry) unreadable(err error) result.Finding {
	return result.Finding{Stage: result.StageProducer, Severity: result.Undecided, Rule: e.name, Message: err.Error()}
}

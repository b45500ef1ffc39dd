package producer

import (
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
)

// Spawned is what operators make of one object.
type Spawned struct {
	Pods []Pod
	// Findings belong to no single pod, as when the pods could not be predicted.
	Findings []result.Finding
	// LoopsAt reports whether this version of the operator is known never to
	// settle on a badly spelt quantity at a path of the owner. It may be nil.
	LoopsAt func(fieldpath.Path) bool
}

// Pod is one distinct pod that an operator makes.
type Pod struct {
	// Name is short and stable, such as builds-listener.
	Name string
	// Object is the Pod as the operator writes it, before a workload's controller
	// adds to it. It shares parts with the owner and must not be changed.
	Object map[string]any
	Count  result.Count
	// Claims are the volume claims that each replica gets, named as the first's.
	Claims []*corev1.PersistentVolumeClaim
	// Surge is how many more run during an update, as a Deployment's maxSurge.
	Surge intstr.IntOrString
	// StandsIn says that it runs only in the place of another pod.
	StandsIn bool
	// Shard is zero unless the replicas fall into groups.
	Shard Shard
	// Producer is the producer's name, and MadeBy the operator in words.
	// Producer is empty for a guess.
	Producer, MadeBy string
	// Operator is the operator's own workload, or nil when that is not known.
	Operator *manifest.Object
	// Workload is nil when the operator sends the pod itself.
	Workload *Workload
	// User is who sends the pod. It is nil when unknown, or left to the workload's controller.
	User *authenticationv1.UserInfo
	// AddedBy holds the producer's name for each container that it adds.
	AddedBy  map[string]string
	Settings settings.Settings
	// Findings include the owner's fields of the wrong type, which the pod
	// is then predicted without.
	Findings    []result.Finding
	Assumptions []string
	Gaps        []result.Gap
	// Approximate lists the pod's fields that may differ a little in the real one,
	// and Unknown those that hold a mere placeholder.
	Approximate, Unknown []fieldpath.Path
}

// Shard describes groups of replicas, each with its own value of one label.
type Shard struct {
	Label string
	// Size is how many replicas share a value.
	Size int64
}

// Takes reports whether Spawn knows or can guess the pods of a custom resource.
func (c *Catalogue) Takes(owner *manifest.Object) bool {
	return len(c.producersOf(owner)) > 0 || len(c.guess(owner)) > 0
}

// ProducersOf names the producers that take a custom resource.
func (c *Catalogue) ProducersOf(owner *manifest.Object) (names []string) {
	for _, e := range c.producersOf(owner) {
		names = append(names, e.name)
	}
	return names
}

// producersOf lists those that take the owner's kind, and whose condition holds.
func (c *Catalogue) producersOf(owner *manifest.Object) []*entry {
	entries := slices.DeleteFunc(slices.Clone(c.byOwner[owner.GroupVersionKind().GroupKind()]), func(e *entry) bool {
		holds := true
		// A failure is reported when the pods are predicted.
		return e.head.When != "" && e.evaluate(owner, func(ev *evaluation) { holds = ev.scope.True(ev.When) }) == nil && !holds
	})
	if written := slices.DeleteFunc(slices.Clone(entries), (*entry).isLearnt); len(written) > 0 {
		return written
	}
	return entries
}

// Spawn predicts the pods of a custom resource, which must have its namespace.
// Where no producer takes its kind, they are guessed from the pod templates
// that it holds.
func (c *Catalogue) Spawn(owner *manifest.Object) (spawned Spawned) {
	entries := c.producersOf(owner)
	if len(entries) == 0 {
		return Spawned{Pods: c.guess(owner)}
	}
	var loops []fieldpath.Path
	for _, e := range entries {
		p, err := e.load()
		if err != nil {
			spawned.Findings = append(spawned.Findings, e.unreadable(err))
			continue
		}
		loops = append(loops, p.spawn(owner, &spawned)...)
	}
	if len(loops) > 0 {
		spawned.LoopsAt = func(at fieldpath.Path) bool {
			return slices.ContainsFunc(loops, func(pattern fieldpath.Path) bool { return below(at, pattern) })
		}
	}
	return spawned
}

// spawn adds the producer's pods, and returns where it loops.
func (p *producer) spawn(owner *manifest.Object, into *Spawned) (loops []fieldpath.Path) {
	content, faults := p.typed(owner)
	if owner.GetName() == "" {
		// An operator sees the name that the server generated.
		content = fieldpath.Keys("metadata", "name").Set(content, owner.GetGenerateName()+"xxxxx")
	}
	ev := p.start(owner, content, p.catalogue.namespace(owner.GetNamespace()))
	ev.bindComputed()
	ev.scope.True(p.When)
	common := ev.basis
	common.findings = faults
	ev.addNotes(&common, ev.scope, p.Notes)
	for _, loop := range p.Loops {
		if ev.scope.True(loop.When) {
			loops = append(loops, ev.scope.Path(loop.Path))
		}
	}
	var pods []Pod
	for _, spec := range p.Pods {
		for _, scope := range ev.scope.Each(spec.ForEach, "item") {
			if scope = scope.Define(spec.Variables); scope.True(spec.When) {
				pods = append(pods, ev.pod(spec, scope, common))
			}
		}
	}
	if err := ev.scope.Finish(); err != nil {
		into.Findings = slices.Concat(into.Findings, faults, []result.Finding{ev.failure(err)})
		return nil
	}
	if len(pods) == 0 {
		into.Findings = append(into.Findings, common.findings...)
	}
	into.Pods = append(into.Pods, pods...)
	return loops
}

func (c *Catalogue) namespace(name string) map[string]any {
	if o := c.set.Get("", "Namespace", "", name); o != nil {
		content, _ := expr.WithoutNulls(o.Object).(map[string]any)
		return content
	}
	return map[string]any{"metadata": map[string]any{"name": name}}
}

func (ev *evaluation) pod(spec format.Pod, scope *expr.Scope, common remarks) Pod {
	name := scope.Text(spec.Name)
	b := ev.newBuilder(map[string]any{})
	b.remarks = common.clone()
	if from := scope.Path(spec.From); len(from) > 0 {
		b.copyTemplate(from)
	}
	b.apply(spec.Steps, scope)
	b.settings.AddFields("", spec.Placement, scope)
	b.doubtUnseen(func() []format.Bearing { return format.Bearings(ev.object) })
	b.complete(name)
	workload, account := b.workload(spec, name, scope), scope.Text(spec.User)
	user := ev.requester(account)
	if workload != nil && account == "" {
		user = nil
	}
	claims := b.claims(spec.Claims, name, scope)
	return Pod{
		Name: name, Object: b.pod, Count: count(spec.Count, scope), Surge: surge(spec.Count, scope), Producer: ev.name, MadeBy: ev.Title,
		Operator: ev.operator.object, Workload: workload, User: user, AddedBy: b.addedBy, Settings: b.settings.For(b.pod),
		Findings: b.findings, Assumptions: b.assumptions, Gaps: b.gaps, Approximate: b.approximate, Unknown: b.unknown, Claims: claims,
		StandsIn: spec.Count != nil && scope.Render(spec.Count.StandsIn) == true, Shard: shard(spec.Count, scope),
	}
}

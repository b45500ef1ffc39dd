package producer_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// prediction is what the catalogue makes of a case's objects.
type prediction struct {
	pods     []predicted
	findings []result.Finding
	loopsAt  func(fieldpath.Path) bool
}

type predicted struct {
	producer.Pod
	owner *manifest.Object
	typed corev1.Pod
	// injected holds the settings of injected containers.
	injected map[string]settings.Settings
}

func read(t testing.TB, text string) []*manifest.Object {
	t.Helper()
	objects, err := manifest.Read("case.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for i, o := range objects {
		if !slices.Contains([]string{"Namespace", format.Kind, "ClusterIssuer"}, o.GetKind()) {
			objects[i] = o.InNamespace("default")
		}
	}
	return objects
}

// predict spawns the pods of every owner, and sends those and every Pod through the injectors.
func predict(t *testing.T, c testCase, objects []*manifest.Object) prediction {
	t.Helper()
	set := rules.New(objects...)
	set.Snapshot = c.Snapshot
	catalogue, err := producer.Load(set, c.Versions, cmp.Or(c.KubeVersion, "1.34.3"))
	if err != nil {
		t.Fatal(err)
	}
	var p prediction
	for _, o := range objects {
		spawned := catalogue.Spawn(o)
		implied := catalogue.Implied(o)
		spawned.Pods, spawned.Findings = append(spawned.Pods, implied.Pods...), append(spawned.Findings, implied.Findings...)
		if o.GetKind() == "Pod" {
			spawned.Pods = []producer.Pod{{Name: o.GetName(), Object: o.Object, Count: result.Exactly(1), AddedBy: map[string]string{}}}
		}
		if p.loopsAt == nil {
			p.loopsAt = spawned.LoopsAt
		}
		p.findings = append(p.findings, spawned.Findings...)
		for _, pod := range spawned.Pods {
			p.pods = append(p.pods, inject(t, catalogue, set, predicted{Pod: pod, owner: o, injected: map[string]settings.Settings{}}))
		}
	}
	return p
}

func inject(t *testing.T, catalogue *producer.Catalogue, set *rules.Set, pod predicted) predicted {
	t.Helper()
	pod.decode(t)
	namespace := request.UnknownNamespace(pod.typed.Namespace)
	if o := set.Get("", "Namespace", "", namespace.Name); o != nil {
		maps.Copy(namespace.Labels, o.GetLabels())
		namespace.Annotations, namespace.Known = o.GetAnnotations(), true
	}
	for _, injector := range catalogue.Injectors() {
		injection := injector.Inject(pod.Object, namespace)
		pod.Findings = append(pod.Findings, injection.Findings...)
		pod.Assumptions = append(pod.Assumptions, injection.Assumptions...)
		if injection.Object == nil {
			continue
		}
		before, received := pod.containers(), pod.Object
		pod.Object = injection.Object
		pod.decode(t)
		for _, c := range pod.containers() {
			// As in the chain, a container that becomes a sidecar counts as added.
			if !slices.ContainsFunc(before, func(old corev1.Container) bool {
				return old.Name == c.Name && (old.RestartPolicy == nil) == (c.RestartPolicy == nil)
			}) {
				pod.AddedBy[c.Name], pod.injected[c.Name] = injector.Name, catalogue.InjectedSettings(injector.Name, received)
			}
		}
		if injector.Reinvoke && injector.Inject(pod.Object, namespace).Object != nil {
			t.Errorf("%s changes the pod again when it is reinvoked", injector.Name)
		}
	}
	return pod
}

// decode also reports a template's misspelt or wrong-typed field, as admission would.
func (p *predicted) decode(t *testing.T) {
	t.Helper()
	sound, faults := manifest.Conform(p.Object, corev1.Pod{})
	for _, fault := range faults {
		f := result.Finding{Severity: result.Error, Message: "the pod's " + fault.String()}
		if !slices.ContainsFunc(p.Findings, func(old result.Finding) bool { return old.Message == f.Message }) {
			p.Findings = append(p.Findings, f)
		}
	}
	p.typed = corev1.Pod{}
	if err := manifest.New(sound, result.Origin{}).Decode(&p.typed); err != nil {
		t.Fatal(err)
	}
}

func (p *predicted) containers() []corev1.Container {
	return slices.Concat(p.typed.Spec.InitContainers, p.typed.Spec.Containers)
}

func (p *predicted) container(t *testing.T, name string) corev1.Container {
	t.Helper()
	i := slices.IndexFunc(p.containers(), func(c corev1.Container) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("pod %s has no container %s", p.Name, name)
	}
	return p.containers()[i]
}

func (p *predicted) settingsOf(container string) settings.Settings {
	if own, ok := p.injected[container]; ok {
		return own
	}
	return p.Settings
}

// pod finds a pod by name. No name means the first.
func (p prediction) pod(t *testing.T, name string) predicted {
	t.Helper()
	i := slices.IndexFunc(p.pods, func(pod predicted) bool { return name == "" || pod.Name == name })
	if i < 0 {
		t.Fatalf("no pod %s", name)
	}
	return p.pods[i]
}

// Package recording holds producers to what the real programs made. A recording is
// a dump: custom resources with the workloads and pods that they own, or workloads
// with their injected pods.
package recording

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Outcome is the comparison for one custom resource, or one injected pod.
type Outcome struct {
	Object result.Ref
	// Differences is empty when the prediction is right.
	Differences []string
}

// Test compares each recorded workload and pod with the prediction for its owner.
func Test(objects []*manifest.Object, catalogue *producer.Catalogue) (outcomes []Outcome) {
	set := rules.New(objects...)
	made := map[*manifest.Object][]*manifest.Object{}
	indirect := indirectPods(objects, catalogue)
	for _, o := range objects {
		switch owner := ownerOf(set, o); {
		case owner == nil || !learn.IsWorkload(o):
		case !kube.IsBuiltIn(owner.Group()):
			for i := 0; i < learn.MaxOwnerDepth && ownerOf(set, owner) != nil && !kube.IsBuiltIn(ownerOf(set, owner).Group()); i++ {
				owner = ownerOf(set, owner)
			}
			if i := slices.IndexFunc(indirect, func(p indirectPod) bool { return p.is(o, owner) }); i >= 0 {
				owner = indirect[i].maker
			}
			made[owner] = append(made[owner], o)
		case o.GetKind() == "Pod" && learn.IsWorkload(owner):
			if differences, injected := testInjection(set, catalogue, owner, o); injected {
				outcomes = append(outcomes, Outcome{o.Ref(), differences})
			}
		}
	}
	for _, owner := range objects {
		if made[owner] != nil {
			outcomes = append(outcomes, Outcome{owner.Ref(), testOperator(catalogue, owner, made[owner])})
		}
	}
	return outcomes
}

// Orphans lists the workloads that Test leaves out, because the custom resource that owns them is missing.
func Orphans(objects []*manifest.Object) []*manifest.Object {
	set := rules.New(objects...)
	return slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool {
		r := learn.OwnerOf(o)
		return r == nil || !learn.IsWorkload(o) || kube.IsBuiltIn(learn.KindOf(r).Group) || ownerOf(set, o) != nil
	})
}

// ownerOf also looks in other namespaces, for an operator that makes pods in its own.
func ownerOf(set *rules.Set, o *manifest.Object) *manifest.Object {
	r := learn.OwnerOf(o)
	if r == nil {
		return nil
	}
	if owner := set.Get(learn.KindOf(r).Group, r.Kind, o.GetNamespace(), r.Name); owner != nil {
		return owner
	}
	all := set.OfKind(learn.KindOf(r).Group, r.Kind)
	if i := slices.IndexFunc(all, func(owner *manifest.Object) bool { return owner.GetName() == r.Name }); i >= 0 && !kube.IsBuiltIn(learn.KindOf(r).Group) {
		return all[i]
	}
	return nil
}

func templateOf(o *manifest.Object) map[string]any {
	if o.GetKind() == "Pod" {
		return learn.BeforeAdmission(o)
	}
	value, _ := predict.TemplatePath(o.GetKind()).Get(o.Object)
	template, _ := value.(map[string]any)
	return template
}

func testOperator(catalogue *producer.Catalogue, owner *manifest.Object, made []*manifest.Object) (differences []string) {
	spawned := catalogue.Spawn(owner)
	for _, f := range spawned.Findings {
		if f.Severity != result.Warning {
			differences = append(differences, f.Message)
		}
	}
	if len(spawned.Pods) == 0 {
		return append(differences, "no pod is predicted")
	}
	counts := make([]int64, len(spawned.Pods))
	for _, o := range made {
		// A recorded pod is held against the prediction that is most like it, and of equals the one with room.
		var nearest int
		var least []string
		for i, pod := range spawned.Pods {
			found := compare(pod, o)
			if most := spawned.Pods[nearest].Count.Max; i == 0 || len(found) < len(least) ||
				len(found) == len(least) && (pod.Name == o.GetName() || most != nil && counts[nearest] >= *most && spawned.Pods[nearest].Name != o.GetName()) {
				nearest, least = i, found
			}
		}
		counts[nearest] += podsOf(o)
		for _, text := range least {
			differences = append(differences, fmt.Sprintf("%s %s: %s", o.GetKind(), o.GetName(), text))
		}
	}
	for i, pod := range spawned.Pods {
		if n := counts[i]; n < pod.Count.Min || pod.Count.Max != nil && n > *pod.Count.Max && pod.Count.Min > 0 {
			differences = append(differences, fmt.Sprintf("pod %s: %d are recorded, and %d are predicted", pod.Name, n, pod.Count.Min))
		}
	}
	return differences
}

// podsOf is how many pods a workload runs at once.
func podsOf(o *manifest.Object) int64 {
	stated := func(field string, otherwise int64) int64 {
		if n, found, _ := unstructured.NestedInt64(o.Object, "spec", field); found {
			return n
		}
		return otherwise
	}
	parallelism := stated("parallelism", 1)
	return stated("replicas", min(parallelism, stated("completions", parallelism)))
}

func compare(pod producer.Pod, recorded *manifest.Object) (differences []string) {
	kind, rough := "Pod", slices.Concat(pod.Approximate, pod.Unknown)
	if pod.Workload != nil {
		workload := manifest.New(pod.Workload.Object, result.Origin{})
		kind, differences = workload.GetKind(), missingLabels("the workload's", workload.Object, recorded.Object, rough)
	}
	if kind != recorded.GetKind() {
		differences = append(differences, "a "+kind+" is predicted")
	}
	template := templateOf(recorded)
	return slices.Concat(differences, missingLabels("the pod's", pod.Object, template, rough), differing(pod.Object, template, rough, kind == "Pod"))
}

// testInjection compares the containers of a pod, unless neither it nor the prediction has any beyond its template's.
func testInjection(set *rules.Set, catalogue *producer.Catalogue, workload, recorded *manifest.Object) (differences []string, injected bool) {
	template := fieldpath.Keys("metadata", "namespace").Set(templateOf(workload), recorded.GetNamespace())
	pod, rough := template, []fieldpath.Path{fieldpath.Keys("spec", "affinity"), fieldpath.Keys("spec", "tolerations")} // controllers add to these
	for _, injector := range catalogue.Injectors() {
		injection := injector.Inject(pod, learn.NamespaceOf(set, recorded))
		for _, f := range injection.Findings {
			if f.Severity == result.Error {
				differences = append(differences, "the pod was admitted, and this is predicted: "+f.Message)
			}
		}
		if injection.Object != nil {
			pod, rough, injected = injection.Object, slices.Concat(rough, injection.Approximate, injection.Unknown), true
		}
	}
	differences = append(differences, differing(pod, templateOf(recorded), rough, true)...)
	return differences, injected || len(allContainers(templateOf(recorded))) > len(allContainers(template))
}

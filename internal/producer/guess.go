package producer

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/result"
)

// notTemplates are keys under which something shaped like a pod is a chart's
// value or a patch of some other pod.
var notTemplates = []string{"values", "valuesObject", "patch", "patches", "patchStrategicMerge", "override", "overrides"}

// embedded is a pod's spec within a custom resource.
type embedded struct {
	// at is the template's path, or the spec's where no template wraps it.
	at   fieldpath.Path
	bare bool
	// whole is false for one that an operator must complete.
	whole bool
}

// guess takes each whole pod template of an unknown kind for a pod. A partial
// one is left alone: an operator that adds the image may add resources too.
func (c *Catalogue) guess(owner *manifest.Object) []Pod {
	if kind := owner.GroupVersionKind().GroupKind(); c.MakesNoPods(kind) || scheme.Scheme.IsGroupRegistered(kind.Group) {
		return nil
	}
	found := findEmbedded(fieldpath.Keys("spec"), owner.Object["spec"])
	var partial []string
	for _, e := range found {
		if !e.whole {
			partial = append(partial, fmt.Sprintf("the pod template at %s is left for its operator to complete, and is not checked", e.at))
		}
	}
	ev := &evaluation{
		producer: &producer{Spec: format.Spec{Title: "an operator that podtailor does not know"}, catalogue: c},
		owner:    owner, object: owner.Object, operator: &install{}, scope: new(expr.Env).Scope(nil),
	}
	var pods []Pod
	taken := map[string]bool{}
	for i, e := range found {
		if !e.whole {
			continue
		}
		name := owner.Ref().Name
		if len(found) > 1 {
			name += "-" + e.label(owner)
		}
		if taken[name] || len(validation.IsDNS1123Subdomain(name)) > 0 {
			name = fmt.Sprintf("%s-%d", strings.TrimSuffix(owner.Ref().Name, "-"), i+1)
		}
		taken[name] = true
		pod := ev.guessed(name, e)
		pod.Assumptions = append(pod.Assumptions, partial...)
		pods = append(pods, pod)
	}
	return pods
}

func findEmbedded(at fieldpath.Path, value any) []embedded {
	var found []embedded
	switch v := value.(type) {
	case []any:
		for i, element := range v {
			found = append(found, findEmbedded(at.Element(v, i), element)...)
		}
	case map[string]any:
		if spec, _ := v["spec"].(map[string]any); hasContainers(spec) {
			return []embedded{{at: at, whole: isWhole(spec)}}
		}
		// Under any other key, a list of containers is most often of extra sidecars.
		if key := strings.ToLower(at[len(at)-1].Key); hasContainers(v) && (strings.HasSuffix(key, "podspec") || strings.HasSuffix(key, "template")) {
			return []embedded{{at: at, bare: true, whole: isWhole(v)}}
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !slices.Contains(notTemplates, key) {
				found = append(found, findEmbedded(at.Key(key), v[key])...)
			}
		}
	}
	return found
}

func hasContainers(spec map[string]any) bool {
	containers, _ := spec["containers"].([]any)
	return len(containers) > 0
}

// isWhole reports whether every container has its image, and every field its
// type. A mistyped quantity is the user's fault, unless it is a placeholder.
func isWhole(spec map[string]any) bool {
	for _, list := range format.ContainerLists {
		containers, _ := spec[list].([]any)
		if slices.ContainsFunc(containers, func(c any) bool { return strings.TrimSpace(textAt(c, "image")) == "" }) {
			return false
		}
	}
	_, faults := manifest.Conform(spec, corev1.PodSpec{})
	return !slices.ContainsFunc(faults, func(f manifest.Fault) bool {
		amount := len(f.Path) > 2 && f.Path[len(f.Path)-3].Key == "resources" && !strings.ContainsAny(fmt.Sprint(f.Value), "{$")
		return !f.Unknown && !amount
	})
}

// label tells a template from the others of its owner.
func (e embedded) label(owner *manifest.Object) string {
	for _, step := range slices.Backward(e.at) {
		word := strings.ToLower(step.Key)
		for _, end := range []string{"spec", "template", "pod"} {
			word = strings.TrimSuffix(word, end)
		}
		if word != "" {
			return word
		}
	}
	return strings.ToLower(owner.GetKind())
}

func (ev *evaluation) guessed(name string, e embedded) Pod {
	b := ev.newBuilder(map[string]any{})
	if e.bare {
		b.copySpec(e.at)
	} else {
		b.copyTemplate(e.at)
	}
	b.fillIn()
	b.complete(name)
	count := result.Exactly(1)
	replicas, _ := e.at[:len(e.at)-1].Key("replicas").Get(ev.object)
	if n, ok := replicas.(int64); ok && n >= 0 && n <= math.MaxInt32 {
		count = result.Exactly(n)
	}
	return Pod{
		Name: name, Object: b.pod, Count: count, MadeBy: ev.Title, AddedBy: b.addedBy, Settings: b.settings.For(b.pod),
		Gaps: []result.Gap{{Reason: result.Guessed, Name: ev.owner.GetKind()}},
		Assumptions: []string{fmt.Sprintf("this pod is a guess: no producer knows %s, so its template at %s is checked as it stands",
			ev.owner.GroupVersionKind().GroupKind(), e.at)},
	}
}

// fillIn adds what operators commonly do, and validation would miss: the name
// of a container, and the volume of a mount. It drops fields of the operator's own.
func (b *builder) fillIn() {
	_, faults := manifest.Conform(b.pod, corev1.Pod{})
	for _, f := range faults {
		if f.Unknown {
			b.pod = f.Path.Delete(b.pod)
		}
	}
	for _, list := range format.ContainerLists {
		at := fieldpath.Keys("spec", list)
		for i, c := range b.list(at) {
			if textAt(c, "name") == "" {
				b.pod = at.Index(i).Key("name").Set(b.pod, fmt.Sprintf("%s-%d", strings.ToLower(strings.TrimSuffix(list, "s")), i+1))
			}
			for _, use := range slices.Concat(b.list(at.Index(i).Key("volumeMounts")), b.list(at.Index(i).Key("volumeDevices"))) {
				name := textAt(use, "name")
				volume := fieldpath.Keys("spec", "volumes").Named(name)
				if _, declared := volume.Get(b.pod); !declared && name != "" {
					b.pod = volume.Set(b.pod, map[string]any{"name": name, "persistentVolumeClaim": map[string]any{"claimName": name}})
				}
			}
		}
	}
}

package podsecurity

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// required is what the restricted level wants a container to have.
var required = []struct {
	path  fieldpath.Path
	value any
	bound string
	// inherited says that the pod's own field stands in for the container's.
	inherited bool
}{
	{fieldpath.Keys("securityContext", "allowPrivilegeEscalation"), false, "false", false},
	{fieldpath.Keys("securityContext", "capabilities", "drop"), []any{"ALL"}, "ALL", false},
	{fieldpath.Keys("securityContext", "runAsNonRoot"), true, "true", true},
	{fieldpath.Keys("securityContext", "seccompProfile", "type"), "RuntimeDefault", "RuntimeDefault", true},
}

var (
	specPath      = fieldpath.Keys("spec")
	onlyContainer = specPath.Key("containers").Index(0)
)

// prober finds the fields that a level refuses. Upstream's checks answer in prose,
// so each field is put by itself into a pod that would otherwise pass.
type prober struct {
	evaluator policy.Evaluator
	level     api.LevelVersion
	passing   map[string]any
	found     []result.Violation
}

func violations(evaluator policy.Evaluator, level api.LevelVersion, pod map[string]any) []result.Violation {
	spec, _ := pod["spec"].(map[string]any)
	// These two fields relax some checks.
	p := &prober{evaluator: evaluator, level: level, passing: map[string]any{
		"spec": map[string]any{"os": spec["os"], "hostUsers": spec["hostUsers"], "containers": []any{map[string]any{}}},
	}}
	for _, r := range required {
		p.passing = onlyContainer.Join(r.path).Set(p.passing, r.value)
	}
	annotations, _ := fieldpath.Keys("metadata", "annotations").Get(pod)
	p.visit("", nil, fieldpath.Keys("metadata", "annotations"), annotations)
	lists := []string{"initContainers", "containers", "ephemeralContainers"}
	for _, key := range slices.Sorted(maps.Keys(spec)) {
		if !slices.Contains(lists, key) {
			p.visit("", nil, specPath.Key(key), spec[key])
		}
	}
	for _, list := range lists {
		containers, _ := spec[list].([]any)
		for _, c := range containers {
			fields, _ := c.(map[string]any)
			name, _ := fields["name"].(string)
			for _, r := range required {
				_, has := r.path.Get(c)
				_, onPod := r.path.Get(spec)
				if !has && (!r.inherited || !onPod) && p.refuses(onlyContainer.Join(r.path[:2]).Delete(p.passing)) {
					p.found = append(p.found, result.Violation{Reason: result.Missing, Container: name, Field: r.path.String(), Bound: r.bound})
				}
			}
			for _, key := range slices.Sorted(maps.Keys(fields)) {
				p.visit(name, onlyContainer, fieldpath.Keys(key), fields[key])
			}
		}
	}
	return p.found
}

func (p *prober) refuses(content map[string]any) bool {
	var pod corev1.Pod
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(content, &pod) // the parts come from a decoded pod
	return !policy.AggregateCheckResults(p.evaluator.EvaluatePod(p.level, &pod.ObjectMeta, &pod.Spec)).Allowed
}

// visit looks for refused fields in the value at a path below root.
func (p *prober) visit(container string, root, path fieldpath.Path, value any) {
	refused := func(value any) bool { return p.refuses(root.Join(path).Set(p.passing, value)) }
	if value == nil || !refused(value) {
		return
	}
	list, _ := value.([]any)
	if fields, ok := value.(map[string]any); ok {
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			p.visit(container, root, path.Key(key), fields[key])
		}
	} else if len(list) > 0 && result.TypeOf(list[0]) == result.TypeObject {
		for i, element := range list {
			if fields, _ := element.(map[string]any); refused([]any{element}) {
				p.forbid(container, inElement(path, i, fields), "")
			}
		}
	} else {
		p.forbid(container, path, value)
	}
}

// inElement is the path of what is refused in a volume, a port or a sysctl.
func inElement(list fieldpath.Path, i int, fields map[string]any) fieldpath.Path {
	name, _ := fields["name"].(string)
	switch list[len(list)-1].Key {
	case "ports":
		return list.Index(i).Key("hostPort")
	case "volumes":
		for _, source := range slices.Sorted(maps.Keys(fields)) {
			if source != "name" {
				return list.Named(name).Key(source)
			}
		}
	}
	return list.Named(name)
}

func (p *prober) forbid(container string, path fieldpath.Path, value any) {
	v := result.Violation{Reason: result.Forbidden, Container: container, Field: path.String(), Actual: fmt.Sprint(value)}
	if value == true {
		v.Bound = "false"
	}
	for _, r := range required {
		if slices.Equal(path, r.path) || slices.Equal(path, specPath.Join(r.path)) {
			v.Bound = r.bound
		}
	}
	if v.Bound == "ALL" { // the other capabilities may stay
		v.Reason = result.Missing
	}
	p.found = append(p.found, v)
}

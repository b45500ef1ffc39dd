package format

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/quantity"
)

var (
	// givenNames are the names that podtailor binds.
	givenNames = []string{"object", "namespaceObject", "operator", "version", "kubeVersion", "snapshot", "item", "each", "pod", "resources"}
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// LayerKey matches the keys of a layer's paths, flags and env.
	LayerKey = regexp.MustCompile(`^(requests|limits)(\..+)?$`)
)

// Names lists every name that the expressions of a document may use.
func (p Spec) Names(source *manifest.Object) ([]string, error) {
	v := checker{source: source}
	names := append(slices.Clone(givenNames), "versionAssumed") // an older document may have a variable of that name
	declare := func(at fieldpath.Path, variables map[string]any) {
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			v.need(identifier.MatchString(name), at.Key("variables", name), "is not a name of letters, digits and _")
			v.need(!slices.Contains(givenNames, name), at.Key("variables", name), "is a name that podtailor sets")
			names = append(names, name)
		}
	}
	at := fieldpath.Keys("spec")
	declare(at, p.Variables)
	for i, pod := range p.Pods {
		declare(at.Key("pods").Index(i), pod.Variables)
	}
	for i, steps := range p.Inject {
		declare(at.Key("inject").Index(i), steps.Variables)
	}
	return names, v.err
}

// checker keeps the first fault of a document.
type checker struct {
	Spec
	source *manifest.Object
	env    *expr.Env
	err    error
}

func (v *checker) need(ok bool, at fieldpath.Path, problem string) {
	if !ok && v.err == nil {
		v.err = v.source.Errorf(at, "%s %s", at, problem)
	}
}

// oneOf checks a choice, unless it is absent or an expression makes it.
func (v *checker) oneOf(value string, at fieldpath.Path, choices ...string) {
	v.need(value == "" || strings.Contains(value, "${") || slices.Contains(choices, value), at, "must be one of "+strings.Join(choices, ", "))
}

func (v *checker) path(text string, at fieldpath.Path) {
	_, err := fieldpath.Parse(text)
	v.need(err == nil || strings.Contains(text, "${"), at, "is not a path such as spec.containers[app].resources")
}

// Validate is strict: a misspelt field would otherwise hide a pod.
func (p Spec) Validate(source *manifest.Object, env *expr.Env) error {
	v := checker{Spec: p, source: source, env: env}
	v.need(source.GetAPIVersion() == APIVersion, fieldpath.Keys("apiVersion"), "must be "+APIVersion)
	v.need(len(validation.IsDNS1123Subdomain(source.GetName())) == 0, fieldpath.Keys("metadata", "name"), "must be a name of lower-case letters, digits, - and .")
	_, faults := manifest.Conform(source.Object, Document{})
	for _, fault := range faults {
		v.need(false, fault.Path, fault.Problem)
	}
	at := fieldpath.Keys("spec")
	v.head(at)
	for i, t := range p.Types {
		v.need(t.Path != "" && t.Type != "", at.Key("types").Index(i), "needs a path and a type")
		v.path(t.Path, at.Key("types").Index(i).Key("path"))
		v.oneOf(t.Type, at.Key("types").Index(i).Key("type"), slices.Sorted(maps.Keys(KnownTypes))...)
	}
	for i, loop := range p.Loops {
		v.path(loop.Path, at.Key("loops").Index(i).Key("path"))
	}
	v.notes(p.Notes, at)
	for i, pod := range p.Pods {
		v.pod(pod, at.Key("pods").Index(i))
	}
	for i, steps := range p.Inject {
		v.steps(steps, at.Key("inject").Index(i))
	}
	v.expressions(at)
	return v.err
}

func (v *checker) head(at fieldpath.Path) {
	v.need(len(v.Pods)+len(v.Inject)+len(v.NoPods)+len(v.NoContainers) > 0, at, "needs pods or inject")
	v.need((len(v.Owners) > 0) == (len(v.Pods) > 0), at, "needs owners and pods together")
	v.need((v.Webhook != nil) == (len(v.Inject) > 0), at, "needs webhook and inject together")
	for i, owner := range v.Owners {
		v.need(owner.Kind != "" && !strings.Contains(owner.Group, "/"), at.Key("owners").Index(i), "needs a kind, and a group without a version")
	}
	if i := v.Implied; i != nil {
		v.need(len(i.By) > 0 && len(i.Keys) > 0 && i.Objects != nil, at.Key("implied"), "needs by, keys and objects")
	}
	if w := v.Webhook; w != nil {
		v.need(w.Configuration != "", at.Key("webhook"), "needs a configuration")
		_, err := metav1.LabelSelectorAsSelector(w.NamespaceSelector)
		v.need(err == nil, at.Key("webhook", "namespaceSelector"), "is not a valid label selector")
	}
	v.need(v.Version.Assume == "" || VersionIn(v.Version.Assume) != "", at.Key("version", "assume"), "is not a version such as 1.2.3")
	v.need(v.Version.Oldest == "" || VersionIn(v.Version.Oldest) != "", at.Key("version", "oldest"), "is not a version such as 1.2.3")
}

func (v *checker) notes(notes []Note, at fieldpath.Path) {
	for i, note := range notes {
		v.need(note.Message != "" && note.Severity != "", at.Key("notes").Index(i), "needs a severity and a message")
		v.oneOf(note.Severity, at.Key("notes").Index(i).Key("severity"), Severities...)
	}
}

func (v *checker) pod(pod Pod, at fieldpath.Path) {
	v.need(pod.Name != "", at, "needs a name")
	v.path(pod.From, at.Key("from"))
	if c := pod.Count; c != nil {
		v.need((c.Shard.Label == "") == (c.Shard.Size == nil), at.Key("count", "shard"), "needs a label and a size")
	}
	v.oneOf(pod.Via, at.Key("via"), slices.Sorted(maps.Keys(Workloads))...)
	v.need(pod.Workload == nil || pod.Via != "", at.Key("workload"), "needs via")
	v.steps(pod.Steps, at)
	v.fields(pod.Placement, at.Key("placement"), false)
}

func (v *checker) fields(settings []FieldSetting, at fieldpath.Path, ofContainer bool) {
	var holder any = corev1.PodSpec{}
	if ofContainer {
		holder = corev1.Container{}
	}
	for i, f := range settings {
		at := at.Index(i)
		for _, name := range f.Names(ofContainer) {
			_, faults := manifest.Conform(map[string]any{name: nil}, holder)
			known := len(faults) == 0 && name != "resources" || !ofContainer && (name == "labels" || name == "annotations")
			v.need(known, at, "has the field "+name+", where one such as securityContext is needed")
		}
		v.need(f.Path == "" && f.Paths == nil || f.Field != "" && f.Under == "", at, "needs a field with its path, and then no under")
		v.oneOf(f.Merge, at.Key("merge"), ByKey, ByBlock)
		v.path(f.Under, at.Key("under"))
		for _, key := range slices.Sorted(maps.Keys(f.Paths)) {
			v.path(f.Paths[key], at.Key("paths", key))
		}
		v.setting(f.Setting, at)
	}
}

func (v *checker) steps(steps Steps, at fieldpath.Path) {
	v.notes(steps.Notes, at)
	v.fields(steps.Settings, at.Key("settings"), false)
	for i, path := range steps.Drop {
		v.path(path, at.Key("drop").Index(i))
	}
	for i, path := range steps.Approximate {
		v.path(path, at.Key("approximate").Index(i))
	}
	for i, path := range steps.Unknown {
		v.path(path, at.Key("unknown").Index(i))
	}
	for i, c := range steps.Containers {
		at := at.Key("containers").Index(i)
		v.need(c.Name != "", at, "needs a name")
		v.oneOf(c.Role, at.Key("role"), Roles...)
		v.oneOf(c.Position, at.Key("position"), "first", "last")
		for j, key := range c.UnknownDefaults {
			_, ok := quantity.ParseKey(key)
			v.need(ok, at.Key("unknownDefaults").Index(j), "is not a key such as limits.cpu")
		}
		v.fields(c.Settings, at.Key("settings"), true)
		for j, layer := range c.Resources {
			v.layer(layer, at.Key("resources").Index(j))
		}
	}
}

func (v *checker) layer(l Layer, at fieldpath.Path) {
	sources := []bool{l.Value != nil, l.Path != "", l.Paths != nil, l.Flags != nil, l.Env != nil}
	v.need(len(slices.DeleteFunc(sources, func(given bool) bool { return !given })) == 1, at, "needs exactly one of value, path, paths, flags and env")
	v.oneOf(l.Merge, at.Key("merge"), ByKey, ByList, ByBlock)
	v.oneOf(l.Invalid, at.Key("invalid"), InvalidStays, InvalidRemoves, InvalidVoids)
	v.setting(l.Setting, at)
	for _, keyed := range []map[string]string{l.Paths, l.Flags, l.Env} {
		for _, key := range slices.Sorted(maps.Keys(keyed)) {
			v.need(LayerKey.MatchString(key), at, "has the key "+key+", where requests, limits or the like of limits.cpu is needed")
			v.path(l.Paths[key], at.Key("paths", key))
		}
	}
}

func (v *checker) setting(p Setting, at fieldpath.Path) {
	v.path(p.Path, at.Key("path"))
	v.path(p.Inside, at.Key("inside"))
	v.oneOf(p.Encoding, at.Key("encoding"), "json", "yaml", "text")
	v.need(p.Inside == "" || p.Encoding != "", at.Key("inside"), "needs an encoding")
}

// expressions compiles every expression below a path.
func (v *checker) expressions(at fieldpath.Path) {
	content, _ := at.Get(v.source.Object)
	fieldpath.Walk(at, content, func(at fieldpath.Path, value any) {
		key := at[len(at)-1].Key
		text, _ := value.(string)
		err := v.env.CheckText(key)
		if text != "" && (key == "when" || key == "forEach" || key == expr.If) {
			v.need(!strings.HasPrefix(text, "${"), at, "is an expression already: leave out ${ and }")
			err = v.env.Check(text)
		} else if err == nil {
			err = v.env.CheckText(text)
		}
		if err != nil {
			v.need(false, at, "does not compile: "+err.Error())
		}
	})
}

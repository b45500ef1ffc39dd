package producer

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/rules"
)

// install is an operator's own workload. The zero value is one that was not found.
type install struct {
	object    *manifest.Object
	container corev1.Container
	// at is the container's path in the object.
	at      fieldpath.Path
	account string
}

func findInstalls(o format.Operator, set *rules.Set) []*install {
	if len(o.Images)+len(o.Labels) == 0 {
		return nil
	}
	words := slices.Clone(o.Images)
	for _, wanted := range o.Labels {
		words = append(words, slices.Max(append(slices.Collect(maps.Values(wanted)), "")))
	}
	var found []*install
	for _, object := range slices.Concat(set.Mentioning("apps", "Deployment", words), set.Mentioning("apps", "StatefulSet", words)) {
		value, _ := podSpecPath.Key("containers").Get(object.Object)
		containers, _ := value.([]any)
		i := slices.IndexFunc(containers, func(c any) bool { return hasImage(o, textAt(c, "image")) })
		if i < 0 && hasLabels(o, object.GetLabels()) {
			i = slices.IndexFunc(containers, func(c any) bool { return o.Container == "" || textAt(c, "name") == o.Container })
		}
		if i < 0 {
			continue
		}
		spec, _ := podSpecPath.Get(object.Object)
		in := &install{object: object, at: podSpecPath.Key("containers").Element(containers, i), account: textAt(spec, "serviceAccountName")}
		// A faulty field gets its own finding, and the rest still tells what it can.
		fields, _ := containers[i].(map[string]any)
		fields, _ = manifest.Conform(fields, corev1.Container{})
		if manifest.New(fields, object.Origin).Decode(&in.container) == nil {
			found = append(found, in)
		}
	}
	return found
}

var podSpecPath = fieldpath.Keys("spec", "template", "spec")

func textAt(fields any, key string) string {
	value, _ := fieldpath.Keys(key).Get(fields)
	text, _ := value.(string)
	return text
}

// hasImage compares the end of the repository, so that a mirror matches too.
func hasImage(o format.Operator, image string) bool {
	repository, _ := format.SplitImage(image)
	return slices.ContainsFunc(o.Images, func(end string) bool { return strings.HasSuffix("/"+repository, "/"+end) })
}

func hasLabels(o format.Operator, have labels.Set) bool {
	return slices.ContainsFunc(o.Labels, func(want map[string]string) bool { return labels.SelectorFromSet(want).Matches(have) })
}

// variable is the operator as expressions see it.
func (in *install) variable() map[string]any {
	env, flags := map[string]any{}, map[string]any{}
	for _, e := range in.container.Env {
		if e.ValueFrom == nil {
			env[e.Name] = e.Value
		}
	}
	for _, f := range in.flags() {
		flags[f.name] = f.value
	}
	_, tag := format.SplitImage(in.container.Image)
	out := map[string]any{
		"found": in.object != nil, "namespace": "", "serviceAccount": in.account, "image": in.container.Image, "tag": tag,
		"env": env, "flags": flags, "args": slices.Concat(in.container.Command, in.container.Args),
	}
	if in.object != nil {
		out["namespace"], out["object"] = in.object.GetNamespace(), in.object.Object
	}
	return out
}

// flag is one command-line flag, and the argument that holds its value.
type flag struct {
	name, value string
	at          fieldpath.Path
	prefix      string
}

func (in *install) flags() []flag {
	var flags []flag
	for _, list := range []struct {
		key  string
		args []string
	}{{"command", in.container.Command}, {"args", in.container.Args}} {
		for i, arg := range list.args {
			if !strings.HasPrefix(arg, "-") {
				continue
			}
			name, value, joined := strings.Cut(arg, "=")
			f := flag{name: strings.TrimLeft(name, "-"), value: value, at: in.at.Key(list.key).Index(i), prefix: name + "="}
			if next := i + 1; !joined && next < len(list.args) && !strings.HasPrefix(list.args[next], "-") {
				f.value, f.at, f.prefix = list.args[next], in.at.Key(list.key).Index(next), ""
			} else if !joined {
				f.value = "true"
			}
			flags = append(flags, f)
		}
	}
	return flags
}

func (in *install) envPath(name string) (path fieldpath.Path, prefix string) {
	return in.at.Key("env").Named(name).Key("value"), ""
}

// flagPath is where a flag's value is, or where the flag would be added.
func (in *install) flagPath(name string) (path fieldpath.Path, prefix string) {
	for _, f := range slices.Backward(in.flags()) {
		if f.name == name {
			return f.at, f.prefix
		}
	}
	return in.at.Key("args").Index(len(in.container.Args)), "--" + name + "="
}

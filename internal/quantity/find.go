package quantity

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Found is a field that is meant to hold a quantity. Its value may be invalid,
// but is not null.
type Found struct {
	// Path names list elements where they have a name of their own.
	Path  fieldpath.Path
	Value any
	// Resource is what the quantity measures, such as cpu or memory. It is
	// empty when that is unknown, and for ratios and divisors.
	Resource string
}

// Find lists an object's quantities in a stable order. A built-in kind is
// known by its Go type, and a custom resource by its schema, which may be nil.
// What the schema leaves open is known by its shape: a pod's spec, or requests
// and limits. How a value looks never counts, and status is left out.
func Find(object map[string]any, s Schema) []Found {
	var f finder
	kind := kindOf(object)
	goType, typed := scheme.Scheme.AllKnownTypes()[kind]
	if !typed && holdsNoQuantities(kind) {
		return nil
	}
	body := maps.Clone(object)
	delete(body, "status")
	delete(body, "metadata")
	if typed {
		f.byType(body, goType)
	} else {
		f.bySchema(body, s)
	}
	for i := range f.found {
		f.found[i].Resource = measured(object, f.found[i].Path)
	}
	return f.found
}

// IsCustom reports whether an object is a custom resource. The API server
// respells the quantities of built-in kinds, and stores a custom resource's as
// they are written.
func IsCustom(object map[string]any) bool {
	return !scheme.Scheme.IsGroupRegistered(kindOf(object).Group)
}

func kindOf(object map[string]any) schema.GroupVersionKind {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	return schema.FromAPIVersionAndKind(apiVersion, kind)
}

// holdsNoQuantities knows the kinds whose pod-shaped parts are schemas,
// patterns, patches or chart values, which nothing decodes as quantities.
func holdsNoQuantities(kind schema.GroupVersionKind) bool {
	for _, domain := range []string{"apiextensions.k8s.io", "kyverno.io", "gatekeeper.sh", "toolkit.fluxcd.io", "config.k8s.io"} {
		if kind.Group == domain || strings.HasSuffix(kind.Group, "."+domain) {
			return true
		}
	}
	return kind.Group == "argoproj.io" && strings.HasPrefix(kind.Kind, "Application") ||
		kind.Group == "podtailor.dev" && kind.Kind == "PodProducer"
}

// finder walks one object. It keeps a single path, copied for each find.
type finder struct {
	at    fieldpath.Path
	found []Found
}

func (f *finder) add(value any) {
	if value != nil {
		f.found = append(f.found, Found{Path: slices.Clone(f.at), Value: value})
	}
}

// fields visits a map's entries in order. Any other value has none.
func (f *finder) fields(value any, visit func(key string, child any)) {
	fields, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		f.at = append(f.at, fieldpath.Step{Key: key})
		visit(key, fields[key])
		f.at = f.at[:len(f.at)-1]
	}
}

// elements visits a list's elements. Any other value has none.
func (f *finder) elements(value any, visit func(child any)) {
	list, _ := value.([]any)
	taken := map[string]bool{"": true}
	for i, element := range list {
		step := fieldpath.Step{Kind: fieldpath.ByIndex, Index: i}
		fields, _ := element.(map[string]any)
		if name, _ := fields["name"].(string); !taken[name] {
			step, taken[name] = fieldpath.Step{Kind: fieldpath.ByName, Key: name}, true
		}
		f.at = append(f.at, step)
		visit(element)
		f.at = f.at[:len(f.at)-1]
	}
}

// keyAbove is the map key n steps before the end of a path, or empty.
func keyAbove(path fieldpath.Path, n int) string {
	if i := len(path) - 1 - n; i >= 0 && path[i].Kind == fieldpath.ByKey {
		return path[i].Key
	}
	return ""
}

// measured names the resource of the quantity at path.
func measured(object map[string]any, path fieldpath.Path) string {
	key, parent := keyAbove(path, 0), keyAbove(path, 1)
	name := strings.TrimPrefix(strings.TrimPrefix(key, "requests."), "limits.")
	switch metric := keyAbove(path, 2); {
	case parent == "maxLimitRequestRatio":
		return ""
	case key == "sizeLimit":
		return "storage"
	case parent == "target" && (metric == "resource" || metric == "containerResource"):
		value, _ := path[:len(path)-2].Key("name").Get(object)
		name, _ = value.(string)
		return name
	case isResourceName(name):
		return name
	}
	return ""
}

// isResourceName accepts the names that a container or a volume claim may use.
func isResourceName(name string) bool {
	return name == "cpu" || countsBytes(name) || strings.Contains(name, "/")
}

func countsBytes(name string) bool {
	return name == "memory" || name == "storage" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-")
}

package source

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// Pool holds the objects that declarations refer to, such as a HelmRepository or
// the ConfigMap with a release's values. The zero value is empty. It must not be
// added to while it is read.
type Pool struct {
	byName  map[poolKey][]pooled
	byKind  map[string][]*manifest.Object
	byLabel map[string][]*manifest.Object
}

type poolKey struct{ kind, name string }

type pooled struct {
	*manifest.Object
	cluster, namespace string
	deployed           bool
}

// Add takes in objects as files spell them. An overlay may yet change them, so
// one that names no namespace counts in any.
func (p *Pool) Add(cluster string, objects []*manifest.Object) {
	p.add(pooled{cluster: cluster}, objects)
}

// Deploy takes in objects as an app deploys them.
func (p *Pool) Deploy(cluster, namespace string, objects []*manifest.Object) {
	p.add(pooled{cluster: cluster, namespace: namespace, deployed: true}, objects)
}

func (p *Pool) add(place pooled, objects []*manifest.Object) {
	if p.byName == nil {
		p.byName, p.byKind, p.byLabel = map[poolKey][]pooled{}, map[string][]*manifest.Object{}, map[string][]*manifest.Object{}
	}
	for _, object := range objects {
		key := poolKey{object.GetKind(), object.GetName()}
		if key.kind != "ConfigMap" && key.kind != "Secret" && !strings.HasSuffix(object.Group(), ".fluxcd.io") {
			continue
		}
		entry := place
		entry.Object, entry.namespace = object, cmp.Or(object.GetNamespace(), place.namespace)
		p.byName[key], p.byKind[key.kind] = append(p.byName[key], entry), append(p.byKind[key.kind], object)
		if key.kind == "Secret" {
			for label := range object.GetLabels() {
				p.byLabel[label] = append(p.byLabel[label], object)
			}
		}
	}
}

// Find returns the object that a cluster holds under a name, or nil. What was
// added last wins. An object that belongs to no cluster is second best.
func (p *Pool) Find(cluster, kind, namespace, name string) *manifest.Object {
	return p.find(cluster, kind, namespace, name).Object
}

// Deployed reports whether what Find returns is in its final form.
func (p *Pool) Deployed(cluster, kind, namespace, name string) bool {
	return p.find(cluster, kind, namespace, name).deployed
}

func (p *Pool) find(cluster, kind, namespace, name string) pooled {
	var fallback pooled
	for _, entry := range slices.Backward(p.byName[poolKey{kind, name}]) {
		switch {
		case entry.namespace != namespace && entry.namespace != "":
		case entry.cluster == cluster && entry.namespace == namespace:
			return entry
		case (entry.cluster == "" || entry.cluster == cluster) && fallback.Object == nil:
			fallback = entry
		}
	}
	return fallback
}

// All lists the objects of a kind, in the order in which they were added.
func (p *Pool) All(kind string) []*manifest.Object { return p.byKind[kind] }

// Secrets lists the Secrets that have a label.
func (p *Pool) Secrets(label string) []*manifest.Object { return p.byLabel[label] }

// Data returns the entries of a ConfigMap or Secret. It reports false for nil,
// and for one that SOPS has encrypted.
func Data(object *manifest.Object) (map[string]string, bool) {
	if object == nil || object.Object["sops"] != nil {
		return nil, false
	}
	entries := map[string]string{}
	for _, field := range []string{"data", "stringData"} {
		values, _ := object.Object[field].(map[string]any)
		for key, value := range values {
			text, _ := value.(string)
			if field == "data" && object.GetKind() == "Secret" {
				decoded, err := base64.StdEncoding.DecodeString(text)
				if err != nil {
					return nil, false
				}
				text = string(decoded)
			}
			entries[key] = text
		}
	}
	return entries, true
}

// String reads a field that holds text, or gives the empty text.
func String(object *manifest.Object, keys ...string) string {
	value, _ := fieldpath.Keys(keys...).Get(object.Object)
	text, _ := value.(string)
	return text
}

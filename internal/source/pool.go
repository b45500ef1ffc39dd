package source

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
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
	cluster, namespace, dir string
	// by is the app that deploys the object, if one is known to.
	by *App
}

// Add takes in objects as files spell them. An overlay may yet change them, so
// one that names no namespace counts in any.
func (p *Pool) Add(cluster string, objects []*manifest.Object) {
	p.add(pooled{cluster: cluster}, objects)
}

// Deploy takes in objects as an app deploys them.
func (p *Pool) Deploy(app *App) {
	p.add(pooled{cluster: app.Cluster, namespace: app.Namespace, by: app}, app.Objects)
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
		entry.Object, entry.namespace, entry.dir = object, cmp.Or(object.GetNamespace(), place.namespace), filepath.Dir(object.Origin.File)
		p.byName[key], p.byKind[key.kind] = append(p.byName[key], entry), append(p.byKind[key.kind], object)
		if key.kind == "Secret" {
			for label := range object.GetLabels() {
				p.byLabel[label] = append(p.byLabel[label], object)
			}
		}
	}
}

// Find returns the object that a declaration refers to, or nil.
func (p *Pool) Find(d *Declared, kind, namespace, name string) *manifest.Object {
	return p.find(d, kind, namespace, name).Object
}

// Deployed reports whether what Find returns is in its final form.
func (p *Pool) Deployed(d *Declared, kind, namespace, name string) bool {
	return p.find(d, kind, namespace, name).by != nil
}

// find prefers what is nearest, since each environment in a repository may have
// its own object of one name. Among equals, the last added wins.
func (p *Pool) find(d *Declared, kind, namespace, name string) pooled {
	var best pooled
	bestRank, dir := 0, filepath.Dir(d.Origin.File)
	for _, entry := range p.byName[poolKey{kind, name}] {
		if (entry.namespace != namespace && entry.namespace != "") || (entry.cluster != d.Cluster && entry.cluster != "") {
			continue
		}
		beside := entry.dir == dir
		rank := 0
		for _, holds := range []bool{
			(entry.by != nil && entry.by == d.by) || (beside && entry.by == nil && d.by != nil && d.by.Kind == KindManifests),
			entry.cluster == d.Cluster,
			entry.by != nil,
			beside,
			entry.namespace == namespace,
		} {
			if rank *= 2; holds {
				rank++
			}
		}
		if rank >= bestRank {
			best, bestRank = entry, rank
		}
	}
	return best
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
			// A generator may have put an encrypted file there.
			if strings.Contains(text, "ENC[AES256_GCM,") {
				return nil, false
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

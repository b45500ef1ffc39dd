// Package clickhouse resolves a ClickHouse or Keeper installation into its distinct
// pods: templates merge, and hosts inherit them over a grid of shards and replicas.
// The catalogue's clickhouse document does the rest.
package clickhouse

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// The kinds that are resolved or read.
const (
	Group        = "clickhouse.altinity.com"
	TemplateKind = "ClickHouseInstallationTemplate"
	keeperKind   = "ClickHouseKeeperInstallation"
)

// document is an installation or a template for one.
type document struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Templating struct {
			Policy      string            `json:"policy"`
			CHISelector map[string]string `json:"chiSelector"`
		} `json:"templating"`
		UseTemplates []struct {
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
		} `json:"useTemplates"`
		Defaults struct {
			Templates references `json:"templates"`
		} `json:"defaults"`
		Configuration *struct {
			Clusters []cluster `json:"clusters"`
		} `json:"configuration"`
		Templates struct {
			Pods  []map[string]any `json:"podTemplates"`
			Hosts []struct {
				Name  string             `json:"name"`
				Ports []portDistribution `json:"portDistribution"`
			} `json:"hostTemplates"`
			Claims []struct {
				Name string         `json:"name"`
				Spec map[string]any `json:"spec"`
			} `json:"volumeClaimTemplates"`
		} `json:"templates"`
	} `json:"spec"`

	object *manifest.Object
}

type portDistribution struct {
	Type string `json:"type"`
}

// installation is a custom resource after its templates are applied.
type installation struct {
	owner       *manifest.Object
	labels      map[string]string
	annotations map[string]string
	defaults    references
	clusters    []cluster
	pods        map[string]*podTemplate
	// claims holds the spec of each volume claim template, merged as pods are.
	claims map[string]any
	// numbersPorts says of each host template whether ports count up from host to host.
	numbersPorts map[string]bool
	// missing names the templates that it uses and that are not known.
	missing []any
}

// podTemplate is one name's pod template, merged from all that define it.
type podTemplate struct {
	content map[string]any
	// sources are in order of strength.
	sources []source
}

type source struct {
	object *manifest.Object
	at     fieldpath.Path
}

func read(o *manifest.Object) (*document, error) {
	doc := &document{object: o}
	return doc, o.Decode(doc)
}

func resolve(owner *manifest.Object, templates []*manifest.Object) (*installation, error) {
	own, err := read(owner)
	if err != nil {
		return nil, err
	}
	in := &installation{
		owner: owner, labels: map[string]string{}, annotations: map[string]string{},
		pods: map[string]*podTemplate{}, claims: map[string]any{}, numbersPorts: map[string]bool{},
	}
	var applied []*document
	if owner.GetKind() != keeperKind {
		if applied, err = in.templatesFor(own, templates); err != nil {
			return nil, err
		}
	}
	for _, doc := range append(applied, own) {
		in.apply(doc)
	}
	if len(in.clusters) == 0 {
		in.clusters = []cluster{{Name: "cluster"}}
	}
	return in, nil
}

// templatesFor lists the automatic templates by name, and then those asked for.
func (in *installation) templatesFor(own *document, templates []*manifest.Object) ([]*document, error) {
	var all, chosen []*document
	for _, o := range templates {
		doc, err := read(o)
		if err != nil {
			return nil, fmt.Errorf("read a template: %w", err)
		}
		if all = append(all, doc); doc.Spec.Templating.Policy == "auto" {
			chosen = append(chosen, doc)
		}
	}
	slices.SortFunc(chosen, func(a, b *document) int {
		return cmp.Or(cmp.Compare(a.Metadata.Namespace, b.Metadata.Namespace), cmp.Compare(a.Metadata.Name, b.Metadata.Name))
	})
	for _, use := range own.Spec.UseTemplates {
		i := slices.IndexFunc(all, func(doc *document) bool {
			return doc.Metadata.Name == use.Name && doc.Metadata.Namespace == cmp.Or(use.Namespace, own.Metadata.Namespace)
		})
		if i < 0 {
			in.missing = append(in.missing, use.Name)
		} else {
			chosen = append(chosen, all[i])
		}
	}
	return slices.DeleteFunc(chosen, func(doc *document) bool {
		return !labels.SelectorFromSet(doc.Spec.Templating.CHISelector).Matches(labels.Set(own.Metadata.Labels))
	}), nil
}

func (in *installation) apply(doc *document) {
	maps.Copy(in.labels, doc.Metadata.Labels)
	maps.Copy(in.annotations, doc.Metadata.Annotations)
	in.defaults = doc.Spec.Defaults.Templates.or(in.defaults)
	if c := doc.Spec.Configuration; c != nil { // even one that lists no clusters replaces them
		in.clusters = c.Clusters
	}
	for _, t := range doc.Spec.Templates.Hosts {
		in.numbersPorts[t.Name] = slices.Contains(t.Ports, portDistribution{"ClusterScopeIndex"})
	}
	for _, claim := range doc.Spec.Templates.Claims {
		in.claims[claim.Name] = fill(in.claims[claim.Name], claim.Spec, "")
	}
	for _, content := range doc.Spec.Templates.Pods {
		name, _ := content["name"].(string)
		if in.pods[name] == nil {
			in.pods[name] = &podTemplate{}
		}
		t := in.pods[name]
		t.content, _ = fill(t.content, content, "").(map[string]any)
		t.sources = append(t.sources, source{doc.object, podTemplatePath(name)})
	}
}

func podTemplatePath(name string) fieldpath.Path {
	return fieldpath.Keys("spec", "templates", "podTemplates").Named(name)
}

// fill merges as the operator does: what is there already wins, even over the
// installation's own, and lists merge by position rather than by name.
func fill(have, more any, key string) any {
	switch h := have.(type) {
	case nil:
		return more
	case map[string]any:
		out := map[string]any{}
		maps.Copy(out, h)
		fields, _ := more.(map[string]any)
		for key, value := range fields {
			out[key] = fill(h[key], value, key)
		}
		return out
	case []any:
		list, _ := more.([]any)
		if key == "env" {
			return slices.Concat(h, list)
		}
		out := slices.Clone(h)
		for i, element := range list {
			if i < len(h) {
				out[i] = fill(h[i], element, "")
			} else {
				out = append(out, element)
			}
		}
		return out
	}
	return have
}

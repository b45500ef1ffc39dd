package producer

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/producer/format"
)

// Description is a producer as a list of the catalogue shows it.
type Description struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Owners are an operator's kinds, as Kind.group.
	Owners []string `json:"owners,omitempty"`
	// Webhook is an injector's MutatingWebhookConfiguration, and Keys are the
	// labels and annotations that call for it.
	Webhook string   `json:"webhook,omitempty"`
	Keys    []string `json:"keys,omitempty"`
	// Assumed is the version that stands when nothing tells another.
	Assumed  string          `json:"assumedVersion,omitempty"`
	Oldest   string          `json:"oldestVersion,omitempty"`
	Evidence format.Evidence `json:"evidence"`
	// File is set for a producer that came from the rules.
	File string `json:"file,omitempty"`
}

// List describes the named producers, or else all, in the order of their names.
func (c *Catalogue) List(names ...string) ([]Description, error) {
	for _, name := range names {
		if err := c.need(name); err != nil {
			return nil, err
		}
	}
	var out []Description
	for _, e := range c.entries {
		if len(names) > 0 && !slices.Contains(names, e.name) {
			continue
		}
		p, err := e.load()
		if err != nil {
			return nil, err
		}
		d := Description{Name: p.name, Title: p.Title, Assumed: p.Version.Assume, Oldest: p.Version.Oldest, Evidence: p.Evidence}
		for _, owner := range p.Owners {
			d.Owners = append(d.Owners, schema.GroupKind(owner).String())
		}
		if p.Webhook != nil {
			d.Webhook, d.Keys = p.Webhook.Configuration, p.Webhook.Keys
		}
		if e.own {
			d.File = p.source.Origin.File
		}
		out = append(out, d)
	}
	return out, nil
}

// Package producer predicts the pods that operators spawn and the containers
// that injectors add, and knows the settings that control them.
//
// A producer is a PodProducer document: built in, from the catalogue folder, or
// the user's own, from the rules. Of a built-in one only the head is read until
// an object calls for it.
package producer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Catalogue holds the producers of one cluster. It is safe for concurrent use.
type Catalogue struct {
	set         *rules.Set
	versions    map[string]string
	kubeVersion string
	// entries are in the order of their names.
	entries []*entry
	byOwner map[schema.GroupKind][]*entry
	// These index the set on first use.
	retired   func() map[types.NamespacedName]bool
	claimants func() map[types.NamespacedName]result.Ref
}

// entry is a producer of which the head is known: its title and what calls it.
type entry struct {
	name string
	head format.Spec
	own  bool
	load func() (*producer, error)
}

// producer is a whole document, ready to evaluate.
type producer struct {
	format.Spec
	name      string
	source    *manifest.Object
	catalogue *Catalogue
	env       *expr.Env
	// installs are the operator's workloads among the known objects.
	installs []*install
}

// Load returns the built-in producers and the PodProducers in set, each of which
// replaces a built-in one of its name. The set should hold the inputs too, since
// an operator among them tells its version and configuration. versions holds
// the versions that the user stated, by producer.
func Load(set *rules.Set, versions map[string]string, kubeVersion string) (*Catalogue, error) {
	c := &Catalogue{set: set, versions: map[string]string{}, kubeVersion: format.VersionIn(kubeVersion), byOwner: map[schema.GroupKind][]*entry{}}
	c.retired, c.claimants = sync.OnceValue(c.retiredDeployments), sync.OnceValue(c.firstClaimants)
	entries, err := c.builtInEntries()
	if err != nil {
		return nil, err
	}
	for _, o := range set.OfKind(format.Group, format.Kind) {
		p, err := c.compile(o, &expr.Checked{})
		if err == nil {
			err = p.Validate(o, p.env)
		}
		if err != nil {
			return nil, err
		}
		entries[p.name] = &entry{name: p.name, head: p.Spec, own: true, load: func() (*producer, error) { return p, nil }}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := entries[name]
		c.entries = append(c.entries, e)
		for _, owner := range e.head.Owners {
			c.byOwner[schema.GroupKind(owner)] = append(c.byOwner[schema.GroupKind(owner)], e)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		if err := c.need(name); err != nil {
			return nil, err
		}
		if c.versions[name] = format.VersionIn(versions[name]); c.versions[name] == "" {
			return nil, fmt.Errorf("producer %s: %q is not a version such as 1.2.3", name, versions[name])
		}
	}
	return c, nil
}

// need fails for a name that no producer has.
func (c *Catalogue) need(name string) error {
	var names []string
	for _, e := range c.entries {
		names = append(names, e.name)
	}
	if !slices.Contains(names, name) {
		return fmt.Errorf("no producer is named %q: there are %s", name, strings.Join(names, ", "))
	}
	return nil
}

func (c *Catalogue) compile(o *manifest.Object, checked *expr.Checked) (*producer, error) {
	var doc format.Document
	if err := o.Decode(&doc); err != nil {
		return nil, err
	}
	p := &producer{Spec: doc.Spec, name: o.GetName(), source: o, catalogue: c}
	if p.Title == "" {
		p.Title = p.name
	}
	p.installs = findInstalls(p.Operator, c.set)
	names, err := p.Names(o)
	if err != nil {
		return nil, err
	}
	if p.env, err = expr.NewEnv(slices.AppendSeq(names, maps.Keys(computed[p.name])), c.find, checked); err != nil {
		return nil, o.Errorf(nil, "%w", err)
	}
	return p, nil
}

// find serves lookups. Secrets stay out of reach, since what an expression
// reads may be printed.
func (c *Catalogue) find(group, kind, namespace, name string) []any {
	found := []any{}
	for _, o := range c.set.OfKind(group, kind) {
		if kind != "Secret" && (namespace == "" || o.GetNamespace() == namespace) && (name == "" || o.GetName() == name) {
			found = append(found, expr.WithoutNulls(o.Object))
		}
	}
	return found
}

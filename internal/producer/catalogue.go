// Package producer predicts the pods that operators spawn and the containers
// that injectors add, and knows the settings that control them.
//
// A producer is a PodProducer document: built in, from the catalogue folder, or
// the user's own, from the rules. Of a built-in one only the head is read until
// an object calls for it.
package producer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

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
	entries            []*entry
	byOwner, byImplier map[schema.GroupKind][]*entry
	// noPods holds the user's documents that list what makes no pods or containers.
	noPods []format.Spec
	// These index the set on first use.
	retired       func() map[result.Ref]bool
	firstImpliers func() map[result.Ref]result.Ref
}

// entry is a producer of which the head is known: its title and what calls it.
type entry struct {
	name string
	head format.Spec
	own  bool
	load func() (*producer, error)
	// replaces is the built-in producer of the same name. Its implied and retires
	// still hold where the user's has none, as they did before the format had them.
	replaces *entry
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

// Off is the version that switches a producer off.
const Off = "off"

// Load returns the built-in producers and the PodProducers in set, each of which
// replaces a built-in one of its name. The set should hold the inputs too, since
// an operator among them tells its version and configuration. versions holds
// the versions that the user stated, by producer, or Off.
func Load(set *rules.Set, versions map[string]string, kubeVersion string) (*Catalogue, error) {
	c := &Catalogue{set: set, versions: map[string]string{}, kubeVersion: format.VersionIn(kubeVersion)}
	c.byOwner, c.byImplier = map[schema.GroupKind][]*entry{}, map[schema.GroupKind][]*entry{}
	c.retired, c.firstImpliers = sync.OnceValue(c.findRetired), sync.OnceValue(c.findFirstImpliers)
	entries, err := c.builtInEntries()
	if err != nil {
		return nil, err
	}
	var learnt []*entry
	for _, o := range set.OfKind(format.Group, format.Kind) {
		p, err := c.compile(o, &expr.Checked{})
		if err == nil {
			err = p.Validate(o, p.env)
		}
		if err != nil {
			return nil, err
		}
		c.noPods = append(c.noPods, p.Spec)
		e := &entry{name: p.name, head: p.Spec, own: true, load: func() (*producer, error) { return p, nil }}
		if e.isLearnt() {
			learnt = append(learnt, e)
		} else {
			e.replaces, entries[p.name] = entries[p.name], e
		}
	}
	byName := func(a, b *entry) int { return cmp.Compare(a.name, b.name) }
	c.entries = slices.SortedFunc(slices.Values(slices.AppendSeq(slices.Clone(learnt), maps.Values(entries))), byName)
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		if err := c.need(name); err != nil {
			return nil, err
		}
		if c.versions[name] = format.VersionIn(versions[name]); c.versions[name] == "" && versions[name] != Off {
			return nil, fmt.Errorf("producer %s: %q is not a version such as 1.2.3", name, versions[name])
		}
	}
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return versions[e.name] == Off })
	// A learnt producer gives way to any that was written for the same thing.
	written := slices.DeleteFunc(slices.Clone(c.entries), (*entry).isLearnt)
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return e.isLearnt() && slices.ContainsFunc(written, e.givesWayTo) })
	for _, e := range c.entries {
		for _, owner := range e.head.Owners {
			c.byOwner[schema.GroupKind(owner)] = append(c.byOwner[schema.GroupKind(owner)], e)
		}
		if e.head.Implied == nil && e.replaces != nil {
			e = e.replaces
		}
		if e.head.Implied != nil {
			for _, kind := range e.head.Implied.By {
				c.byImplier[schema.GroupKind(kind)] = append(c.byImplier[schema.GroupKind(kind)], e)
			}
		}
	}
	return c, nil
}

func (e *entry) isLearnt() bool { return e.head.Evidence.Examples > 0 }

// givesWayTo leaves out a producer that takes only some objects of a kind, which
// is settled object by object.
func (e *entry) givesWayTo(other *entry) bool {
	return e.name == other.name ||
		other.head.When == "" && slices.ContainsFunc(e.head.Owners, func(kind metav1.GroupKind) bool { return slices.Contains(other.head.Owners, kind) }) ||
		e.head.Webhook != nil && other.head.Webhook != nil && strings.Contains(e.head.Webhook.Configuration, other.head.Webhook.Configuration)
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

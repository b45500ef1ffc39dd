package learn

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/workspace"
)

// document is a producer while it is being learnt.
type document struct {
	name, title string
	head, body  fields
	schema      map[string]any
	domains     format.Domains
	// owners are the custom resources among the examples.
	owners []*example
	roles  []*role
	// used holds the fields that the producer reads, by their patterns, and copied the patterns of those that it passes on whole.
	used   map[string]fieldpath.Path
	copied []string
	// undefaulted holds the settings of resources that a container is seen to take without any default.
	undefaulted map[string]bool
	// bearings holds those of each distinct example.
	bearings map[string][]format.Bearing
}

func newDocument(name, title string) *document {
	return &document{name: name, title: literal(title), used: map[string]fieldpath.Path{}, undefaulted: map[string]bool{}, bearings: map[string][]format.Bearing{}}
}

// addExample records what an example sets, and the containers that came of it. Examples that are
// alike in these count once, so that a snapshot stays the same while such workloads come and go.
func (d *document) addExample(bearings []format.Bearing, containers []any) {
	sizes := sets.New[string]()
	for _, c := range containers {
		sizes.Insert(fmt.Sprint(amountsOf(get(c, "resources"))))
	}
	d.bearings[fmt.Sprint(bearings, sets.List(sizes))] = bearings
}

// plainValue matches a number, a size or a choice, none of which is a secret.
var plainValue = regexp.MustCompile(`^([0-9.]{1,12}[A-Za-z]{0,3}|[A-Za-z-]{1,16})$`)

// evidence records which fields the examples set. Of one that the producer does not
// read, only the values that were seen are accounted for, as far as they can be written down.
func (d *document) evidence() fields {
	patterns, unread := sets.New(d.copied...), map[string][]format.Bearing{}
	for _, bearings := range d.bearings {
		for _, b := range bearings {
			switch {
			case slices.ContainsFunc(d.copied, func(pattern string) bool { return strings.HasPrefix(b.Pattern, strings.TrimSuffix(pattern, "*")) }):
			case d.used[b.Pattern] != nil:
				patterns.Insert(literal(b.Pattern))
			default:
				unread[b.Pattern] = append(unread[b.Pattern], b)
			}
		}
	}
	values := map[string]any{}
	for pattern, all := range unread {
		texts, plain := sets.New[string](), !workspace.IsSecretKey(pattern[strings.LastIndexAny(pattern, "./")+1:])
		for _, b := range all {
			texts.Insert(quantity.Text(b.Value))
			plain = plain && plainValue.MatchString(quantity.Text(b.Value))
		}
		if len(all) < len(d.bearings) {
			texts.Insert("")
		}
		switch on, value := all[0].On, all[0].Value; {
		case plain || !slices.ContainsFunc(all, func(b format.Bearing) bool { return !isReference(b) }) || texts.Len() == 1 && (on == "securityContext" && mapAt(value) != nil || holdsOnlyAmounts(value)):
			if d.isFilledIn(pattern, texts) {
				texts.Insert("")
			}
			seen := sets.List(texts)
			for i, text := range seen {
				seen[i] = literal(text)
			}
			values[literal(pattern)] = seen
		case on == "volumes" || on == "securityContext" || on == "resources" && (mapAt(value) == nil || amountsOf(value).content() != nil):
			// It stays unknown, since another setting may hide its effect, or it is for a pod that no example has.
		default:
			patterns.Insert(literal(pattern))
		}
	}
	out := fields{{"examples", len(d.bearings)}}
	out.add("domains", []string(d.domains))
	out.add("fields", sets.List(patterns))
	out.add("values", values)
	return out
}

var referenceName = regexp.MustCompile(`(?i)(template|workload|profile|preset|parameters)s?(ref)?s?$`)

// isReference reports whether a field does no more than name other objects that may shape the pod.
func isReference(b format.Bearing) bool {
	targets := listAt(b.Value)
	if targets == nil {
		targets = []any{b.Value}
	}
	return referenceName.MatchString(b.Pattern) && !slices.ContainsFunc(targets, func(target any) bool {
		return textAt(target, "name") == "" || len(without(target, map[string]any{"apiVersion": "", "group": "", "kind": "", "name": "", "namespace": ""})) > 0
	})
}

func holdsOnlyAmounts(value any) bool {
	amounts := amountsOf(value).content()
	return amounts != nil && len(without(value, amounts)) == 0
}

func (d *document) write(w io.Writer) error {
	spec := slices.Concat(fields{{"title", d.title}}, d.head, fields{{"evidence", d.evidence()}}, d.body)
	root, err := node(fields{{"apiVersion", format.APIVersion}, {"kind", format.Kind}, {"metadata", fields{{"name", d.name}}}, {"spec", spec}})
	if err != nil {
		return err
	}
	share(root, "", map[string]*yaml.Node{}, map[string]int{})
	if _, err := io.WriteString(w, "---\n"); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	return errors.Join(encoder.Encode(root), encoder.Close())
}

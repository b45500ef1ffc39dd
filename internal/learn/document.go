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

	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/workspace"
)

// document is a producer while it is being learnt.
type document struct {
	name, title string
	head, body  fields
	schema      map[string]any
	// used holds the patterns of the fields that the producer reads, and copied of those that it passes on whole.
	used   map[string]bool
	copied []string
	// undefaulted holds the settings of resources that a container is seen to take without any default.
	undefaulted map[string]bool
	// bearings holds those of each distinct example.
	bearings map[string][]format.Bearing
}

func newDocument(name, title string) *document {
	return &document{name: name, title: literal(title), used: map[string]bool{}, undefaulted: map[string]bool{}, bearings: map[string][]format.Bearing{}}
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

// evidence records which fields the examples set. Of one that might size a pod, and
// that the producer does not read, only the values that were seen are accounted for.
func (d *document) evidence() fields {
	patterns, values := sets.New(d.copied...), map[string][]string{}
	for _, bearings := range d.bearings {
		for _, b := range bearings {
			name := b.Pattern[strings.LastIndex(b.Pattern, ".")+1:]
			switch text := quantity.Text(b.Value); {
			case slices.ContainsFunc(d.copied, func(pattern string) bool { return strings.HasPrefix(b.Pattern, strings.TrimSuffix(pattern, "*")) }):
			case b.On == "resources" && !d.used[b.Pattern] && plainValue.MatchString(text) && !workspace.IsSecretKey(name):
				values[b.Pattern] = append(values[b.Pattern], text)
			default:
				patterns.Insert(literal(b.Pattern))
			}
		}
	}
	seen := map[string]any{}
	for pattern, texts := range values {
		if len(texts) < len(d.bearings) {
			texts = append(texts, "")
		}
		seen[literal(pattern)] = sets.List(sets.New(texts...))
	}
	out := fields{{"examples", len(d.bearings)}}
	out.add("fields", sets.List(patterns))
	out.add("values", seen)
	return out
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

package postrender

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Options say how to treat a stream.
type Options struct {
	// Namespace is where objects and PodProfiles are that name none.
	Namespace string
	// Respell gives the quantities in custom resources their stable spelling.
	Respell bool
}

// Stream returns manifests with the profiles applied to their workloads, and
// warnings for the user. Whatever it need not change stays byte for byte.
// Errors name a line but not the stream.
func (r *Renderer) Stream(data []byte, opts Options) (out []byte, warnings []string, err error) {
	// Unlike manifest.Text, this leaves bytes that are not UTF-8 as they are.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, nil, err
	}
	documents, objects, err := readDocuments(text)
	if err != nil {
		return nil, nil, err
	}
	s := stream{run: r.Knowing(objects).in(opts.Namespace)}
	if opts.Respell {
		s.crds = rules.New(objects...)
	}
	for _, d := range documents {
		edited, err := s.document(d)
		if err != nil {
			return nil, nil, fmt.Errorf("the document at line %d: %w", d.line, err)
		}
		out = append(out, edited...)
	}
	for _, p := range s.profiles {
		if ref := p.InNamespace(s.namespace).Ref; !s.used[ref] {
			s.warnings = append(s.warnings, fmt.Sprintf("%s selects no workload", ref))
		}
	}
	if bytes.Equal(out, text) {
		out = data
	}
	return out, s.warnings, nil
}

type stream struct {
	*run
	// crds is nil unless quantities are respelled.
	crds     *rules.Set
	warnings []string
}

func (s *stream) document(d document) ([]byte, error) {
	var all []yamledit.Edit
	for _, o := range d.objects {
		edits, err := s.edits(o)
		if err != nil {
			return nil, err
		}
		for _, edit := range edits {
			edit.Path = o.Within().Join(edit.Path)
			all = append(all, edit)
		}
	}
	if len(all) == 0 {
		return d.text, nil
	}
	return yamledit.Apply(d.text, yamledit.Locator{}, all)
}

func (s *stream) edits(o *manifest.Object) ([]yamledit.Edit, error) {
	after, warnings, err := s.object(o)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		s.warnings = append(s.warnings, fmt.Sprintf("%s: %s", o.Ref(), warning.Message))
	}
	edits := mapEdits(nil, o.Object, after.Object)
	if s.crds != nil {
		for _, issue := range quantity.Review(o.Object, s.crds.Definition(o.GroupVersionKind().GroupKind())) {
			if issue.Kind == quantity.Unsettled {
				edits = append(edits, yamledit.Edit{Path: issue.Path, Value: issue.Stable})
			}
		}
	}
	return edits, nil
}

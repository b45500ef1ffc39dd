// Package yamledit changes values in a user's YAML or JSON file by splicing
// its text, so that every other line stays as it is. Values mean what they mean
// to kubectl and Helm, which is YAML 1.1.
//
// Every result is parsed again and compared with what the edits should give; Apply
// refuses rather than returns anything else. An edit never reaches other places
// through an anchor: where it would, the alias gets a copy of the old value. All
// edits to a file are made in a few passes over it.
package yamledit

import (
	"fmt"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Edit is one change, with the meaning of fieldpath's Set and Delete: missing
// parents are made, and a list element that does not exist is appended.
type Edit struct {
	Path fieldpath.Path
	// Value is anything that encodes as JSON. Nil writes null. A map or a list
	// replaces the old one, of which only the parts that differ are rewritten.
	Value  any
	Delete bool
	// Comment goes at the end of the value's first line, if the value changes
	// and the file is not JSON.
	Comment string
}

// Locator says what the paths of edits start from. The zero value is the first
// document of a file, which may be empty. Of several in a values file, that is
// the one which both Helm 3 and Helm 4 read.
type Locator struct {
	// File is the file's name, if known. A blank file or a bare {} stays JSON
	// only when the name ends in .json.
	File string
	// Line is the first line of a document or of a List's item.
	Line int
	// Kind and Name tell apart objects that start on the same line.
	Kind, Name string
	// Within leads from there to a string that itself holds YAML, such as an
	// Argo CD Application's values. The edits then apply to that YAML.
	Within fieldpath.Path
}

// Target is the edits to one object of a file.
type Target struct {
	At    Locator
	Edits []Edit
}

// Apply returns data with the edits made, in order. Its errors do not name the
// file, which the caller quotes.
func Apply(data []byte, at Locator, edits []Edit) ([]byte, error) {
	out, failed := ApplyAll(data, []Target{{at, edits}})
	return out, failed[0]
}

// ApplyAll is Apply for many objects of one file, each located in data as it is
// given. If any cannot be edited, it returns no data, and why for each such
// target by its position.
func ApplyAll(data []byte, targets []Target) ([]byte, map[int]error) {
	if len(targets) == 0 {
		return data, nil
	}
	failed := map[int]error{}
	text, encode, err := decodeText(data)
	if err == nil {
		data, err = encode(applyAll(text, targets, failed))
	}
	for i := 0; i < len(targets) && err != nil; i++ {
		failed[i] = err
	}
	if len(failed) > 0 {
		return nil, failed
	}
	return data, nil
}

// located is a target with its position among all, and its path in its document.
type located struct {
	Target
	position int
	base     fieldpath.Path
}

func applyAll(text string, targets []Target, failed map[int]error) string {
	f, byDoc := newFile(text, targets[0].At.File), map[int][]located{}
	for i, t := range targets {
		if at, err := f.locate(t.At); err != nil {
			failed[i] = err
		} else {
			byDoc[at.doc] = append(byDoc[at.doc], located{t, i, at.base})
		}
	}
	var out strings.Builder
	done := 0
	for i, doc := range f.docs {
		if len(byDoc[i]) == 0 {
			continue
		}
		changed, err := doc.edited(byDoc[i])
		if err != nil {
			for _, t := range byDoc[i] {
				failed[t.position] = err
			}
		}
		out.WriteString(text[done:doc.offset] + changed)
		done = doc.offset + len(doc.text)
	}
	return out.String() + text[done:]
}

func (d document) edited(targets []located) (string, error) {
	before, err := d.decode()
	if err != nil {
		return "", err
	}
	want := newIntent(before)
	for _, t := range targets {
		if err := want.add(t.base, t.At.Within, t.Edits); err != nil {
			return "", err
		}
	}
	changed, err := d.become(before, want.root[documentKey], want.remarks)
	if err != nil {
		return "", fmt.Errorf("line %d: %w", d.line, err)
	}
	return changed, nil
}

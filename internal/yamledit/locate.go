package yamledit

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// location is a document, or a List's item in it.
type location struct {
	// doc is the document's position in its file.
	doc  int
	base fieldpath.Path
	// kind and name are empty where the object has none.
	kind, name string
}

// start is a line, and with a name, the objects of that name on it.
type start struct {
	line int
	name string
}

// file finds objects among documents, each of which it parses at most once.
type file struct {
	docs      []document
	locations map[start][]location
	// docsRead and linesRead hold those that are among the locations, or why not.
	docsRead, linesRead map[int]error
}

func newFile(text, name string) *file {
	all := split(text, name)
	docs := slices.DeleteFunc(slices.Clone(all), func(d document) bool { return isEmpty.MatchString(d.text) })
	if len(docs) == 0 {
		docs = all[len(all)-1:]
	}
	return &file{docs: docs, locations: map[start][]location{}, docsRead: map[int]error{}, linesRead: map[int]error{}}
}

// locate returns the location that at names.
func (f *file) locate(at Locator) (location, error) {
	if at.Line == 0 {
		return location{}, nil
	}
	if err := f.readLine(at.Line); err != nil {
		return location{}, err
	}
	found := f.locations[start{at.Line, at.Name}]
	if len(found) == 0 {
		found = f.locations[start{line: at.Line}]
	}
	if len(f.locations[start{line: at.Line}]) > 1 {
		// The items of a typed list have no kind of their own.
		found = slices.DeleteFunc(slices.Clone(found), func(p location) bool {
			return at.Kind != "" && p.kind != "" && p.kind != at.Kind || at.Name != "" && p.name != "" && p.name != at.Name
		})
	}
	if len(found) != 1 {
		return location{}, fmt.Errorf("line %d: %d objects start here, where one is needed", at.Line, len(found))
	}
	return found[0], nil
}

// readLine indexes the documents that reach a line. In JSON there may be many.
func (f *file) readLine(line int) error {
	err, read := f.linesRead[line]
	if read {
		return err
	}
	after := sort.Search(len(f.docs), func(i int) bool { return f.docs[i].line > line })
	for i := after - 1; i >= 0 && err == nil; i-- {
		if err, read = f.docsRead[i]; !read {
			err = f.index(i)
			f.docsRead[i] = err
		}
		if !f.docs[i].isJSON || f.docs[i].line < line {
			break
		}
	}
	f.linesRead[line] = err
	return err
}

// index notes where each object of a document starts. A List is no object.
func (f *file) index(doc int) error {
	d := f.docs[doc]
	// Decoding comes first, since it refuses aliases that grow without bound.
	if _, err := d.decode(); err != nil {
		return err
	}
	root, err := parse(d.text, d.isJSON)
	if err != nil {
		return err
	}
	line, counted := d.line, 0
	var visit func(n *node, base fieldpath.Path)
	visit = func(n *node, base fieldpath.Path) {
		p := location{doc, base, n.field("kind").text(), n.field("metadata").field("name").text()}
		if items := n.field("items"); items != nil && strings.HasSuffix(p.kind, "List") {
			for i, item := range items.entries {
				visit(item.value, base.Key("items").Index(i))
			}
			return
		}
		if n.start < counted { // the items are those of an earlier anchor
			line, counted = d.line, 0
		}
		line, counted = line+strings.Count(d.text[counted:n.start], "\n"), n.start
		for _, at := range slices.Compact([]start{{line: line}, {line, p.name}}) {
			f.locations[at] = append(f.locations[at], p)
		}
	}
	visit(root, nil)
	return nil
}

// text is a scalar as it is written. n may be nil.
func (n *node) text() string {
	if n == nil {
		return ""
	}
	return n.Value
}

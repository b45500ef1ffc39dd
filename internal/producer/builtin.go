package producer

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"sync"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
)

//go:embed catalogue/*.yaml
var builtInFiles embed.FS

// builtIn is a document of the catalogue folder, shared by all clusters.
type builtIn struct {
	name    string
	head    format.Spec
	whole   func() (*manifest.Object, error)
	checked *expr.Checked
}

var builtIns = sync.OnceValues(func() ([]builtIn, error) {
	files, err := fs.Glob(builtInFiles, "catalogue/*.yaml")
	if err != nil {
		return nil, err
	}
	var all []builtIn
	for _, file := range files {
		data, err := builtInFiles.ReadFile(file)
		if err != nil {
			return nil, err
		}
		headText, _, _ := bytes.Cut(data, []byte("\n  evidence:"))
		o, err := readOne(file, headText)
		var head format.Document
		if err == nil {
			err = o.Decode(&head)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, builtIn{
			name: o.GetName(), head: head.Spec, checked: &expr.Checked{},
			whole: sync.OnceValues(func() (*manifest.Object, error) { return readOne(file, data) }),
		})
	}
	return all, nil
})

// Preload does ahead of time the reading that the first Load would do.
func Preload() {
	_, _ = builtIns() // Load reports the error
}

func (c *Catalogue) builtInEntries() (map[string]*entry, error) {
	all, err := builtIns()
	entries := map[string]*entry{}
	for _, b := range all {
		entries[b.name] = &entry{name: b.name, head: b.head, load: sync.OnceValues(func() (*producer, error) {
			whole, err := b.whole()
			if err != nil {
				return nil, err
			}
			return c.compile(whole, b.checked)
		})}
	}
	return entries, err
}

func readOne(file string, data []byte) (*manifest.Object, error) {
	objects, err := manifest.Read(file, data)
	if err != nil {
		return nil, fmt.Errorf("read %q: %w", file, err)
	}
	return objects[0], nil
}

package manifest

import (
	"crypto/sha256"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// Pack is some objects as plain data, with all that they know of their text.
type Pack struct {
	Objects   []packedObject
	Documents []packedDocument
}

type packedObject struct {
	Content map[string]any
	Origin  result.Origin
	// Document counts from one, and is zero for a generated object.
	Document int
	Within   fieldpath.Path
	Repeats  []Repeat
}

type packedDocument struct {
	Text      []byte
	FirstLine int
	IsJSON    bool
}

// NewPack packs objects. It shares their content.
func NewPack(objects []*Object) Pack {
	var p Pack
	numbers := map[*document]int{}
	for _, o := range objects {
		if o.doc != nil && numbers[o.doc] == 0 {
			p.Documents = append(p.Documents, packedDocument{o.doc.text, o.doc.firstLine, o.doc.isJSON})
			numbers[o.doc] = len(p.Documents)
		}
		p.Objects = append(p.Objects, packedObject{o.Object, o.Origin, numbers[o.doc], o.within, o.repeats})
	}
	return p
}

// Fingerprint is equal for objects that have the same content, file and lines. It
// cannot be unpacked.
func Fingerprint(objects ...*Object) (packs []Pack) {
	for _, o := range objects {
		p := NewPack([]*Object{o})
		if o.doc != nil {
			p.Documents[0].Text = o.doc.digest()
		}
		packs = append(packs, p)
	}
	return packs
}

// Unpack returns the objects.
func (p Pack) Unpack() (objects []*Object) {
	documents := []*document{nil}
	for _, d := range p.Documents {
		documents = append(documents, &document{text: d.Text, firstLine: d.FirstLine, isJSON: d.IsJSON})
	}
	for _, packed := range p.Objects {
		o := New(packed.Content, packed.Origin)
		o.doc, o.within, o.repeats = documents[packed.Document], packed.Within, packed.Repeats
		objects = append(objects, o)
	}
	return objects
}

func (d *document) digest() []byte {
	d.hash.Do(func() { d.sum = sha256.Sum256(d.text) })
	return d.sum[:]
}

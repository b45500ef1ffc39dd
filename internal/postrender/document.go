package postrender

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"

	"podtailor.dev/podtailor/internal/manifest"
)

// document is a piece of a stream. The pieces, joined, are the stream. Each is
// read and edited alone, so that time is linear and one that is no object can
// pass through.
type document struct {
	text    []byte
	line    int
	objects []*manifest.Object
}

func readDocuments(text []byte) (documents []document, all []*manifest.Object, err error) {
	pieces, line := splitJSON(text), 1
	if pieces == nil {
		pieces = splitYAML(text)
	}
	for _, piece := range pieces {
		objects, err := manifest.Read("-", piece)
		if err != nil && !errors.Is(err, manifest.ErrNotManifest) {
			// Again from its place in the stream, for the error's line.
			_, placed := manifest.Read("-", append(bytes.Repeat([]byte("\n"), line-1), piece...))
			return nil, nil, cmp.Or(placed, err)
		}
		documents, all = append(documents, document{piece, line, objects}), append(all, objects...)
		line += bytes.Count(piece, []byte("\n"))
	}
	return documents, all, nil
}

// splitYAML starts a piece at each separator.
func splitYAML(text []byte) (pieces [][]byte) {
	for {
		end := bytes.Index(text, []byte("\n---")) + 1
		if end == 0 {
			return append(pieces, text)
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
}

// splitJSON returns nil unless text is a stream of JSON objects.
func splitJSON(text []byte) (pieces [][]byte) {
	const byteOrderMark = "\ufeff"
	rest := bytes.TrimPrefix(text, []byte(byteOrderMark))
	decoder := json.NewDecoder(bytes.NewReader(rest))
	for start := 0; ; {
		if err := decoder.Decode(&struct{}{}); errors.Is(err, io.EOF) {
			return append(pieces, text[start:])
		} else if err != nil {
			return nil
		}
		end := len(text) - len(rest) + int(decoder.InputOffset())
		pieces, start = append(pieces, text[start:end]), end
	}
}

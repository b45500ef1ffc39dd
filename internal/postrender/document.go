package postrender

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"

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
		objects, err := manifest.ReadRendered("-", piece)
		if err != nil && !errors.Is(err, manifest.ErrNotManifest) {
			// Again from its place in the stream, for the error's line.
			_, placed := manifest.ReadRendered("-", append(bytes.Repeat([]byte("\n"), line-1), piece...))
			return nil, nil, cmp.Or(placed, err)
		}
		documents, all = append(documents, document{piece, line, objects}), append(all, objects...)
		line += bytes.Count(piece, []byte("\n"))
	}
	return documents, all, nil
}

var separator = regexp.MustCompile(`[\r\n]---`)

// splitYAML starts a piece at each separator.
func splitYAML(text []byte) (pieces [][]byte) {
	start := 0
	for _, at := range separator.FindAllIndex(text, -1) {
		pieces, start = append(pieces, text[start:at[0]+1]), at[0]+1
	}
	return append(pieces, text[start:])
}

// splitJSON returns nil unless text is a stream of JSON objects.
func splitJSON(text []byte) (pieces [][]byte) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for start := int64(0); ; start = decoder.InputOffset() {
		if err := decoder.Decode(&struct{}{}); errors.Is(err, io.EOF) {
			return append(pieces, text[start:])
		} else if err != nil {
			return nil
		}
		pieces = append(pieces, text[start:decoder.InputOffset()])
	}
}

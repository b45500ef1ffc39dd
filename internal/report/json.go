// Package report writes a result in each output format.
//
// Names and messages come from the user's files and policies, so every format
// treats them as text: none can move a cursor or open a tag.
package report

import (
	"encoding/json"
	"io"

	"podtailor.dev/podtailor/internal/result"
)

// JSON writes the result as the published JSON document.
func JSON(w io.Writer, r *result.Result) error { return writeJSON(w, r) }

func writeJSON[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

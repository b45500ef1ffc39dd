// Package report writes a result in each output format. It imports only result.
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
func JSON(w io.Writer, r *result.Result) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

package manifest

import (
	"encoding/json"

	kjson "sigs.k8s.io/json"
)

// Convert turns decoded content into a Go type or back, through JSON as an API
// server does. Upstream's converter gives the same, but its caches take about
// 15 ms to fill for the types of one pod.
func Convert(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(data, into)
}

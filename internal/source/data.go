package source

import (
	"encoding/base64"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// Data returns the entries of a ConfigMap or Secret. It reports false for nil,
// and for one that SOPS has encrypted.
func Data(object *manifest.Object) (map[string]string, bool) {
	entries, unreadable := Entries(object)
	if object == nil || len(unreadable) > 0 {
		return nil, false
	}
	return entries, true
}

// Entries returns those entries of a ConfigMap or Secret that can be read, and the
// keys of the others. SOPS encrypts values, and leaves their keys as they are.
func Entries(object *manifest.Object) (entries map[string]string, unreadable []string) {
	if object == nil {
		return nil, nil
	}
	entries = map[string]string{}
	for _, field := range []string{"data", "stringData"} {
		values, _ := object.Object[field].(map[string]any)
		for key, value := range values {
			text, _ := value.(string)
			var err error
			if field == "data" && object.GetKind() == "Secret" {
				var decoded []byte
				decoded, err = base64.StdEncoding.DecodeString(text)
				text = string(decoded)
			}
			// A generator may have put a whole encrypted file there.
			if err != nil || strings.Contains(text, "ENC[AES256_GCM,") {
				unreadable = append(unreadable, key)
			} else {
				entries[key] = text
			}
		}
	}
	return entries, unreadable
}

// String reads a field that holds text, or gives the empty text.
func String(object *manifest.Object, keys ...string) string {
	value, _ := fieldpath.Keys(keys...).Get(object.Object)
	text, _ := value.(string)
	return text
}

package workspace

import (
	"bytes"
	"regexp"

	yamlv3 "go.yaml.in/yaml/v3"
)

// sopsMAC is how SOPS spells its checksum in any format.
var sopsMAC = regexp.MustCompile(`mac"?\s*[:=]\s*"?ENC\[AES256_GCM,`)

// Encrypted reports whether SOPS has sealed a file. Its checksum covers even the
// values that it leaves readable, so after any edit it no longer decrypts.
func Encrypted(data []byte) bool {
	if !bytes.Contains(data, []byte("sops")) {
		return false
	}
	for decoder := yamlv3.NewDecoder(bytes.NewReader(data)); ; {
		var doc yamlv3.Node
		if decoder.Decode(&doc) != nil {
			return sopsMAC.Match(data)
		}
		if metadata := fieldOf(doc.Content[0], "sops"); metadata != nil && fieldOf(metadata, "mac") != nil {
			return true
		}
	}
}

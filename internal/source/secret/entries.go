package secret

import (
	"strings"

	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/workspace"
)

// Named lists the texts within a decoded value whose keys are named like secrets.
func Named(value any) []string {
	var texts []string
	fieldpath.EachMap(value, func(fields map[string]any) {
		name, _ := fields["name"].(string)
		for key, child := range fields {
			if text, ok := child.(string); ok && (workspace.IsSecretKey(key) || key == "value" && workspace.IsSecretKey(name)) {
				texts = append(texts, text)
			}
		}
	})
	return texts
}

// InEntries lists what is secret among the entries of a Secret that no app takes
// values from. Charts keep whole files of settings in Secrets, and names such as
// "postgres", which say nothing that their values do not.
func InEntries(entries map[string]string) []string {
	var texts []string
	for key, text := range entries {
		var fields map[string]any
		switch text = strings.TrimSpace(text); {
		case workspace.IsSecretKey(key):
			texts = append(texts, text)
		case strings.ContainsAny(text, "\n{") && manifest.CheckAliases([]byte(text)) == nil && yaml.Unmarshal([]byte(text), &fields) == nil:
			texts = append(texts, Named(fields)...)
		case len(text) >= minLength && !isWord(text):
			texts = append(texts, text)
		}
	}
	return texts
}

package helm

import (
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source/secret"
	"podtailor.dev/podtailor/internal/workspace"
)

// conceal takes the values that are named like secrets out of an error. A chart
// that fails to render cannot tell which of them end up in a Secret.
func conceal(err error, values map[string]any) error {
	var secrets []string
	eachValue(values, func(path fieldpath.Path, value any) {
		if text, ok := value.(string); ok && namesSecret(path) {
			secrets = append(secrets, text)
		}
	})
	return secret.Conceal(err, secrets)
}

func namesSecret(path fieldpath.Path) bool {
	return len(path) > 0 && workspace.IsSecretKey(path[len(path)-1].Key)
}

package helm

import (
	"path/filepath"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source/secret"
	"podtailor.dev/podtailor/internal/workspace"
	"slices"
	"strings"
)

// conceal takes the values that are named like secrets out of an error. A chart
// that fails to render cannot tell which of them end up in a Secret. The chart's
// own name and path are no secret, whatever else is spelled like them.
func (c *Chart) conceal(err error, values map[string]any) error {
	place := append(strings.Split(filepath.ToSlash(c.Dir), "/"), c.Name())
	return secret.Conceal(err, slices.DeleteFunc(secret.Named(values), func(text string) bool { return slices.Contains(place, text) }))
}

func namesSecret(path fieldpath.Path) bool {
	return len(path) > 0 && workspace.IsSecretKey(path[len(path)-1].Key)
}

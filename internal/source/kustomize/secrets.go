package kustomize

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/secret"
)

var (
	aboutSecret = regexp.MustCompile(`Secret\b|stringData`)
	// These errors quote all of a generator's literals, or a line of its env file.
	badLiteral = regexp.MustCompile(`(?s)literal sources \[.*`)
	badEnvLine = regexp.MustCompile(`(?s)line \[[\d ]+\] has invalid utf8.*`)
)

// noteSecrets keeps what an error about a kustomization's patches or generators
// must not quote.
func (v *view) noteSecrets(k *types.Kustomization) {
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // Users' files have it.
		if aboutSecret.MatchString(patch.Patch) || (patch.Target != nil && patch.Target.Kind == "Secret") {
			objects, _ := manifest.Read("", []byte(patch.Patch))
			// Errors quote a patch whole, and again at another indentation.
			v.secrets = slices.Concat(v.secrets, []string{patch.Patch}, strings.Split(patch.Patch, "\n"), secretValues(objects))
		}
	}
	for _, generator := range k.SecretGenerator {
		for _, literal := range generator.LiteralSources {
			_, value, _ := strings.Cut(literal, "=")
			v.secrets = append(v.secrets, value)
		}
	}
}

func secretValues(objects []*manifest.Object) []string {
	var values []string
	for _, o := range objects {
		if o.GetKind() == "Secret" {
			values = append(values, secret.Texts([]any{o.Object["data"], o.Object["stringData"]})...)
		}
	}
	return values
}

func (v *view) conceal(err error) error {
	text := badLiteral.ReplaceAllLiteralString(err.Error(), "one of a generator's literals is not KEY=VALUE")
	if text = badEnvLine.ReplaceAllLiteralString(text, "it is not UTF-8"); text != err.Error() {
		return errors.New(text)
	}
	secrets := slices.Clone(v.secrets)
	for _, objects := range v.sources {
		secrets = append(secrets, secretValues(objects)...)
	}
	return secret.Conceal(err, secrets)
}

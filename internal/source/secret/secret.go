// Package secret takes secret values out of the errors of schemas, templates and
// Kustomize, which quote what they were given. It imports no other podtailor package.
package secret

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// minLength keeps a short value from blanking out ordinary words.
const minLength = 4

// Texts lists every text within a value.
func Texts(value any) []string {
	var texts []string
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, element := range value {
			texts = append(texts, Texts(element)...)
		}
	case map[string]any:
		for _, child := range value {
			texts = append(texts, Texts(child)...)
		}
	}
	return texts
}

// Conceal returns the error with "(secret)" for each of the secrets, plain or quoted.
func Conceal(err error, secrets []string) error {
	if err == nil {
		return nil
	}
	var spellings []string
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) >= minLength {
			quoted := strconv.Quote(secret)
			spellings = append(spellings, secret, quoted[1:len(quoted)-1])
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, "(secret)")
	}
	return concealed{err, strings.NewReplacer(pairs...).Replace(err.Error())}
}

type concealed struct {
	cause error
	text  string
}

func (c concealed) Error() string { return c.text }
func (c concealed) Unwrap() error { return c.cause }

package helm

import (
	"math/rand/v2"
	"text/template"
)

// seedRandom makes a template's random text the same from run to run. Charts put
// it into the names of hooks and tests, which reports and baselines then hold.
func seedRandom(functions template.FuncMap) {
	const letters, digits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	random := rand.New(rand.NewPCG(1, 1))
	for name, alphabet := range map[string]string{"randAlpha": letters, "randNumeric": digits, "randAlphaNum": letters + digits} {
		// The bounded function still decides how long the text may be.
		bounded, _ := functions[name].(func(int) string)
		functions[name] = func(count int) string {
			text := []byte(bounded(count))
			for i := range text {
				text[i] = alphabet[random.IntN(len(alphabet))]
			}
			return string(text)
		}
	}
}

package quantity

import (
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
)

// A stable spelling has the same value and is its own, a round one is at most a
// hundredth larger, and what an error suggests is a quantity.
func FuzzQuantity(f *testing.F) {
	for _, text := range []string{"0.1", "1.1Gi", "1.953125Ki", "1000E", "2 gb", "1e-9", "-7.9Ei", "-.1Pi", "..K", "limits.example.com/gpu"} {
		f.Add(text)
	}
	suggested := regexp.MustCompile(`is not a quantity \(did you mean (\S+)(?: or (\S+))?\?\)$`)
	f.Fuzz(func(t *testing.T, text string) {
		if key, ok := ParseKey(text); ok {
			if again, _ := KeyAt(key.Field()); again != key || key.String() != text {
				t.Errorf("the key %q comes back as %q", text, again)
			}
		}
		q, err := Parse(text)
		if err != nil {
			if m := suggested.FindStringSubmatch(err.Error()); m != nil {
				for meant := range strings.FieldsSeq(m[1] + " " + m[2]) {
					if _, invalid := resource.ParseQuantity(meant); invalid != nil {
						t.Errorf("it suggests no quantity: %v", err)
					}
				}
			}
			return
		}
		s, err := Respell(text)
		if err != nil {
			return
		}
		if again, err := Respell(s.Stable); err != nil || !again.Settled || q.Cmp(resource.MustParse(s.Stable)) != 0 {
			t.Errorf("%q is respelt %q, and that %+v, %v", text, s.Stable, again, err)
		}
		if s.Round != "" {
			round := resource.MustParse(s.Round)
			if again, _ := Respell(s.Round); !again.Settled || round.Cmp(q) < 0 || round.AsApproximateFloat64() > q.AsApproximateFloat64()*1.0101 {
				t.Errorf("%q is rounded to %q", text, s.Round)
			}
		}
	})
}

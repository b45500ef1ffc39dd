package quantity

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Defaults, which the command line overrides.
	_, _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "10000"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestRespell(t *testing.T) {
	for value, want := range map[any]Spelling{
		0.1:          {Stable: "100m"},
		"1.0":        {Stable: "1"},
		"1000m":      {Stable: "1"},
		"2048Mi":     {Stable: "2Gi"},
		"1.5Gi":      {Stable: "1536Mi"},
		"0.3Gi":      {Stable: "322122547200m", Round: "308Mi"},
		"1.953125Ki": {Stable: "2k"},
		"1000E":      {Stable: "1e21"},
		1000000000:   {Stable: "1G"},
		1:            {Stable: "1", Settled: true},
		"1.125":      {Stable: "1.125", Settled: true},
		"1073741824": {Stable: "1073741824", Settled: true},
	} {
		if got, err := Respell(value); got != want || err != nil {
			t.Errorf("Respell(%v) = %+v, %v, want %+v", value, got, err, want)
		}
	}
}

// throughJSON reports whether a quantity keeps every struct field when it is
// stored and read again.
func throughJSON(t *rapid.T, text string) bool {
	written := resource.MustParse(text)
	data, err := json.Marshal(written.DeepCopy())
	var stored resource.Quantity
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	return reflect.DeepEqual(written, stored)
}

func TestRespellingAgreesWithApimachinery(t *testing.T) {
	spellings := rapid.StringMatching(`[+-]?[0-9]{1,12}(000)?(\.[0-9]{0,10})?([numkMGTPE]|[KMGTPE]i|[eE][+-]?[0-7]?[0-9])?`)
	rapid.Check(t, func(t *rapid.T) {
		text := spellings.Draw(t, "text")
		s, err := Respell(text)
		if err != nil {
			t.Fatal(err)
		}
		value, stable := resource.MustParse(text), resource.MustParse(s.Stable)
		if value.Cmp(stable) != 0 {
			t.Fatalf("%s became %s", text, s.Stable)
		}
		if again, err := Respell(s.Stable); err != nil || !again.Settled {
			t.Fatalf("%s became %s, then %+v, %v", text, s.Stable, again, err)
		}
		if !throughJSON(t, s.Stable) {
			t.Fatalf("%s does not survive JSON", s.Stable)
		}
		if s.Round != "" {
			round := resource.MustParse(s.Round)
			if ratio := round.AsApproximateFloat64() / value.AsApproximateFloat64(); round.Cmp(value) < 0 || ratio > 1.011 || !throughJSON(t, s.Round) {
				t.Fatalf("%s was rounded to %s", text, s.Round)
			}
		}
	})
}

package recording_test

import (
	"path/filepath"
	"testing"

	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/rules"
)

// TestConfirmedProducersAreRecorded keeps "confirmed" a claim that CI checks.
func TestConfirmedProducersAreRecorded(t *testing.T) {
	catalogue, err := producer.Load(rules.New(), nil, "1.34.3")
	if err != nil {
		t.Fatal(err)
	}
	all, err := catalogue.List()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range all {
		if len(p.Evidence.Confirmed) == 0 {
			continue
		}
		newest := p.Evidence.Confirmed[len(p.Evidence.Confirmed)-1]
		if files, _ := filepath.Glob("../producer/recordings/" + p.Name + "-" + newest + "*.yaml"); len(files) == 0 {
			t.Errorf("%s lists %s as confirmed, and has no recording of it", p.Name, newest)
		}
	}
}

package helm_test

import (
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestValuesThatHelm4CannotRead(t *testing.T) {
	const text = "replicas: 2\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for file, warnings := range map[string]int{text: 0, "\ufeff" + text: 0, wide: 1} {
		r, err := release(t, map[string]string{"templates/a.yaml": head}, file)
		if err != nil {
			t.Fatal(err)
		}
		if r.Values["replicas"] != 2.0 || len(r.Warnings) != warnings {
			t.Errorf("%q: got values %v and warnings %v, want %d warnings", file, r.Values, r.Warnings, warnings)
		}
	}
}

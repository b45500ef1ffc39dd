package learn_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/manifest/manifesttest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/recording"
	"podtailor.dev/podtailor/internal/rules"
)

// Whatever a dump holds, what is learnt from it is a valid producer, and holding that
// to the dump judges each object once at most.
func FuzzDump(f *testing.F) {
	files, err := filepath.Glob("../producer/recordings/*.yaml")
	if err != nil || len(files) == 0 {
		f.Fatalf("no recordings: %v", err)
	}
	f.Add(uint8(0), []byte{}, "")
	f.Add(uint8(1), []byte{40, 0, 0, 0}, "${'a\\")
	f.Fuzz(func(t *testing.T, pick uint8, choices []byte, word string) {
		file := files[int(pick)%len(files)]
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		dump, err := manifest.Read(file, manifesttest.Damage(string(data), choices, word))
		if err != nil {
			return
		}
		name := filepath.Base(file[:strings.LastIndex(file, "-")])
		learnt, err := learn.From(dump, load(t, name))
		if err != nil {
			t.Fatal(err)
		}
		catalogue, err := producer.Load(rules.New(read(t, string(learnt.Text))...), map[string]string{name: producer.Off}, "1.34")
		if err != nil {
			t.Fatalf("%v:\n%s", err, learnt.Text)
		}
		if outcomes := recording.Test(dump, catalogue); len(outcomes) > len(dump) {
			t.Errorf("%d objects give %v", len(dump), outcomes)
		}
	})
}

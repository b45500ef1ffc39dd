package recording_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/recording"
	"podtailor.dev/podtailor/internal/rules"
)

// TestRecordings replays what the real programs made. A file's producer must list its
// version as confirmed, and the last version that a producer lists must have a file.
func TestRecordings(t *testing.T) {
	files, err := filepath.Glob("../producer/recordings/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	t.Run("every confirmed producer has one", func(t *testing.T) {
		catalogue, err := producer.Load(rules.New(), nil, "1.34.3")
		if err != nil {
			t.Fatal(err)
		}
		all, err := catalogue.List()
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range all {
			if confirmed := p.Evidence.Confirmed; len(confirmed) > 0 {
				if want := "../producer/recordings/" + p.Name + "-" + confirmed[len(confirmed)-1] + ".yaml"; !slices.Contains(files, filepath.FromSlash(want)) {
					t.Errorf("%s is confirmed, and %s is missing", p.Name, want)
				}
			}
		}
	})
	for _, file := range files {
		base := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(base, func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			objects, err := manifest.Read(file, data)
			if err != nil {
				t.Fatal(err)
			}
			name, version := recorded(file)
			stated := map[string]string{}
			if strings.Contains(version, ".") { // a program without releases is recorded at a commit
				stated[name] = version
			}
			catalogue, err := producer.Load(rules.New(objects...), stated, "1.34.3")
			if err != nil {
				t.Fatal(err)
			}
			if list, err := catalogue.List(name); err != nil || !slices.Contains(list[0].Evidence.Confirmed, version) {
				t.Errorf("%s does not list %s as confirmed: %v", name, version, err)
			}
			outcomes := recording.Test(objects, catalogue)
			if len(outcomes) == 0 {
				t.Error("it records nothing")
			}
			for _, o := range outcomes {
				for _, difference := range o.Differences {
					t.Errorf("%s: %s", o.Object, difference)
				}
			}
		})
	}
}

// recorded reads a file's name: NAME-VERSION.yaml, or NAME-VERSION_TOPIC.yaml.
func recorded(file string) (name, version string) {
	base, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".yaml"), "_")
	dash := strings.LastIndex(base, "-")
	return base[:dash], base[dash+1:]
}

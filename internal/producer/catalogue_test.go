package producer

import (
	"reflect"
	"testing"

	"podtailor.dev/podtailor/internal/rules"
)

func TestBuiltInDocumentsAreValid(t *testing.T) {
	c, err := Load(rules.New(), nil, "1.34.3")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range c.entries {
		t.Run(e.name, func(t *testing.T) {
			p, err := e.load()
			if err == nil {
				err = p.validate()
			}
			if err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(e.head.Owners, p.Owners) || !reflect.DeepEqual(e.head.Webhook, p.Webhook) {
				t.Error("owners and webhook must stand before evidence, where the head ends")
			}
			if p.Evidence.Repository == "" || len(p.Evidence.Files) == 0 || len(p.Evidence.Read) == 0 {
				t.Error("evidence needs a repository, files and the versions read")
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(rules.New(), nil, "1.34.3"); err != nil {
			b.Fatal(err)
		}
	}
}

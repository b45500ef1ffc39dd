package producer_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/rules"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/producers.md")

// TestReference keeps the tables of docs/producers.md equal to the catalogue.
func TestReference(t *testing.T) {
	const file = "../../docs/producers.md"
	const start, end = "<!-- Generated from the catalogue by `make generate`. -->\n", "<!-- End of the generated part. -->\n"
	c, err := producer.Load(rules.New(), nil, "1.34.3")
	if err != nil {
		t.Fatal(err)
	}
	list, err := c.List()
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), start)
	have, after, found := strings.Cut(rest, end)
	switch want := tables(list); {
	case !found:
		t.Fatalf("%s lacks the marks around its generated part", file)
	case *update:
		if err := os.WriteFile(file, []byte(before+start+want+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case have != want:
		t.Errorf("%s is out of date: run go test ./internal/producer -run Reference -update", file)
	}
}

func tables(list []producer.Description) string {
	var operators, injectors strings.Builder
	for _, d := range list {
		table, triggers := &operators, d.Owners
		if d.Webhook != "" {
			table, triggers = &injectors, d.Keys
		}
		fmt.Fprintf(table, "| `%s` | %s | `%s` | %s | %s | %s |\n", d.Name, strings.TrimPrefix(d.Title, "the "), strings.Join(triggers, "`, `"),
			cmp.Or(d.Assumed, "any"), strings.Join(d.Evidence.Read, ", "), cmp.Or(strings.Join(d.Evidence.Confirmed, ", "), "no"))
	}
	const versions = " | Assumed version | Source read | Confirmed |\n|---|---|---|---|---|---|\n"
	return "\n## Operators\n\n| Name | Program | Kinds" + versions + operators.String() +
		"\n## Injectors\n\n| Name | Program | Labels and annotations" + versions + injectors.String() + "\n"
}

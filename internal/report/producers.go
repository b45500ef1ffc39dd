package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"podtailor.dev/podtailor/internal/producer"
)

// ProducersJSON writes the catalogue as a JSON document.
func ProducersJSON(w io.Writer, list []producer.Description) error {
	return writeJSON(w, struct {
		SchemaVersion int                    `json:"schemaVersion"`
		Producers     []producer.Description `json:"producers"`
	}{1, list})
}

// Producers writes the catalogue, one line a producer.
func Producers(w io.Writer, list []producer.Description, o TextOptions) error {
	p := page{colour: o.Colour}
	table := tabwriter.NewWriter(&p, 0, 0, 2, ' ', 0)
	rows := [][]string{{"NAME", "TYPE", "VERSION", "CONFIRMED", "ACTS ON"}}
	for _, d := range list {
		kind, triggers := "injector", d.Keys
		if len(d.Owners) > 0 {
			kind, triggers = "operator", nil
		}
		for _, owner := range d.Owners {
			name, _, _ := strings.Cut(owner, ".")
			triggers = append(triggers, name)
		}
		rows = append(rows, []string{d.Name, kind, cmp.Or(d.Assumed, "-"), cmp.Or(strings.Join(d.Evidence.Confirmed, ", "), "-"), some(triggers)})
	}
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, Printable(strings.Join(row, "\t"))) // a page takes all
	}
	_ = table.Flush()
	p.gap()
	p.line(p.paint(faint, "VERSION is assumed unless the rules or --producer give another. At a CONFIRMED version, the real"))
	p.line(p.paint(faint, "program made the predicted pods. `podtailor producers NAME` says more."))
	_, err := io.WriteString(w, p.String())
	return err
}

// ProducerDetails writes what each producer was checked against, and its limits.
func ProducerDetails(w io.Writer, list []producer.Description, o TextOptions) error {
	p := page{colour: o.Colour}
	for _, d := range list {
		p.gap()
		p.line(p.paint(bold, d.Name), "   ", p.paint(plain, d.Title))
		p.row(faint, "from", plain, d.File)
		p.row(faint, "acts on", plain, strings.Join(slices.Concat(d.Owners, d.Keys), "\n"))
		p.row(faint, "webhook", plain, d.Webhook)
		p.row(faint, "assumes", plain, d.Assumed)
		p.row(faint, "oldest", plain, d.Oldest)
		p.row(faint, "read at", plain, strings.Join(d.Evidence.Read, ", "))
		p.row(faint, "confirmed", plain, cmp.Or(strings.Join(d.Evidence.Confirmed, ", "), "not against the real program"))
		p.row(faint, "source", plain, d.Evidence.Repository+"\n"+strings.Join(d.Evidence.Files, "\n"))
		p.row(faint, "limits", plain, strings.Join(d.Evidence.Limits, "\n"))
	}
	_, err := io.WriteString(w, p.String())
	return err
}

package yamledit

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
)

func TestMain(m *testing.M) {
	// Defaults, which the command line overrides.
	_, _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1500"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// read is the oracle: the library that kubectl and Helm read YAML with.
func read(text []byte) (content any, err error) {
	data, err := yaml.YAMLToJSON(text)
	if err == nil {
		err = utiljson.Unmarshal(data, &content)
	}
	return content, err
}

var (
	keys    = []string{"a", "b", "c", "name", "x.y/z"}
	scalars = []string{"1", "0.1", "010", "y", "~", "word", "two words", "é", `'it''s'`, `"q\"#\\"`, "!!str 5", `""`}
	texts   = []string{"100m", "true", "1", "y", "", "a: b", "a # b", "- x", "*x", "[", " lead", "é\u2028", "<<", "one\ntwo", "one\n\ntwo\n", "x\n\n", "\tx\n"}
)

// writer makes up YAML in all the styles that people write.
type writer struct {
	*rapid.T
	unit          int
	anchors, maps []string
	serial        int
}

func (w *writer) pick(n int) int { return rapid.IntRange(0, n-1).Draw(w.T, "pick") }

func (w *writer) comment() string {
	if w.serial++; w.pick(3) > 0 {
		return ""
	}
	return fmt.Sprintf(" # c%d;", w.serial)
}

// anchored may put an anchor on what write returns.
func (w *writer) anchored(isMap bool, write func() string) string {
	text := write()
	if w.serial++; w.pick(4) < 3 {
		return text
	}
	name := fmt.Sprint("n", w.serial)
	if w.anchors = append(w.anchors, name); isMap {
		w.maps = append(w.maps, name)
	}
	return " &" + name + text
}

func (w *writer) keys() []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(keys), 1, 3, rapid.ID).Draw(w.T, "keys")
}

func (w *writer) flow(depth int, gap string) string {
	switch choice := w.pick(6); {
	case choice == 1 && len(w.anchors) > 0:
		return " *" + w.anchors[w.pick(len(w.anchors))]
	case choice < 3 || depth == 0:
		return w.anchored(false, func() string { return " " + scalars[w.pick(len(scalars))] })
	case choice == 3:
		return []string{" {}", " []"}[w.pick(2)]
	default:
		return w.anchored(choice == 4, func() string {
			var parts []string
			for _, key := range w.keys() {
				parts = append(parts, gap+map[int]string{4: key + ":"}[choice]+w.flow(depth-1, gap))
			}
			body := strings.Join(parts, ",") + []string{"", ","}[w.pick(2)] + gap
			return map[int]string{4: " {" + body + "}", 5: " [" + body + "]"}[choice]
		})
	}
}

// value is what follows a colon or a dash in column indent.
func (w *writer) value(depth, indent int, afterDash bool) string {
	inner := spaces(indent + w.unit)
	switch choice := w.pick(9); {
	case choice == 1:
		return w.comment() + "\n"
	case choice == 2:
		return " " + []string{"|", "|-", "|+", ">", ">-"}[w.pick(5)] + w.comment() + "\n" + inner + "t: 1 # text\n\n" + inner + "  more\n" + []string{"", "\n"}[w.pick(2)]
	case choice == 3:
		return " folded\n" + inner + "words" + w.comment() + "\n"
	case choice < 5 || depth == 0:
		return w.flow(depth, []string{"", " ", "\n" + inner}[w.pick(3)]) + w.comment() + "\n"
	case choice == 5 && afterDash:
		return w.mapping(depth-1, indent+2)[indent+1:]
	case choice < 8:
		return w.anchored(true, func() string { return w.comment() + "\n" + w.mapping(depth-1, indent+w.unit) })
	}
	if afterDash || w.pick(2) == 0 {
		indent += w.unit
	}
	return w.anchored(false, func() string {
		text := w.comment() + "\n"
		for range 1 + w.pick(3) {
			text += spaces(indent) + "-" + w.value(depth-1, indent, true)
		}
		return text
	})
}

func (w *writer) mapping(depth, indent int) string {
	text := ""
	for i, key := range w.keys() {
		if len(w.maps) > 0 && w.pick(4) == 3 && !strings.Contains(text, "<<") {
			text += spaces(indent) + "<<: *" + w.maps[w.pick(len(w.maps))] + "\n"
		}
		if i > 0 {
			text += []string{"", "", "\n", spaces(indent) + "# above\n"}[w.pick(4)]
		}
		text += spaces(indent) + key + ":" + w.value(depth, indent, false)
	}
	return text
}

func (w *writer) content(depth int) any {
	switch choice := w.pick(6); {
	case choice < 3 || depth == 0:
		return texts[w.pick(len(texts))]
	case choice == 3:
		return []any{nil, true, int64(7), 0.5, fields{}, []any{}}[w.pick(6)]
	case choice == 4:
		return []any{w.content(depth - 1), w.content(depth - 1)}
	}
	return fields{keys[w.pick(len(keys))]: w.content(depth - 1), "k": w.content(depth - 1)}
}

// path mostly follows what exists.
func (w *writer) path(content any) fieldpath.Path {
	var at fieldpath.Path
	for len(at) == 0 || w.pick(4) > 0 && len(at) < 5 {
		switch value, _ := at.Get(content); value := value.(type) {
		case []any:
			at = at.Index(w.pick(len(value) + 1))
		case fields:
			known := append(orderedKeys(value), "new")
			at = at.Key(known[w.pick(len(known))])
		default:
			return at.Join([]fieldpath.Path{nil, nil, path("new"), path("[app].k")}[w.pick(4)])
		}
	}
	return at
}

func TestEditsChangeOnlyTheirPaths(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t}
		w.unit = 2 + w.pick(3)
		text := w.mapping(3, 0)
		switch w.pick(5) {
		case 2:
			text = strings.TrimSuffix(text, "\n")
		case 3:
			text = strings.ReplaceAll(text, "\n", "\r\n")
		case 4:
			data, _ := yaml.YAMLToJSON([]byte(text))
			text = string(data)
		}
		before, err := read([]byte(text))
		if err != nil {
			t.Fatalf("made invalid YAML: %v\n%s", err, text)
		}
		want, _ := before.(fields)
		var edits []Edit
		for range []int{1, 1, 2, 3, 8}[w.pick(5)] {
			edit := Edit{Path: w.path(want), Delete: w.pick(4) == 3}
			if edit.Delete {
				want = edit.Path.Delete(want)
			} else {
				edit.Value, edit.Comment = w.content(2), []string{"", "why"}[w.pick(2)]
				want = edit.Path.Set(want, edit.Value)
			}
			edits = append(edits, edit)
		}
		out, err := Apply([]byte(text), Locator{}, edits)
		if err != nil {
			t.Fatalf("%v\n%s\n%#v", err, text, describe(edits))
		}
		got, err := read(out)
		if d := cmp.Diff(want, got); d != "" || err != nil {
			t.Fatalf("%v (-want +got):\n%s\n%s\n%s", err, d, text, out)
		}
		if harm := collateral(text, string(out), edits[0]); harm != "" && len(edits) == 1 {
			t.Fatalf("%s\n%s\n%#v\n%s", harm, text, describe(edits), out)
		}
		if !strings.ContainsAny(text, "&{") {
			if line := lostLine(text, string(out), edits); line != "" {
				t.Fatalf("lost %q\n%s\n%#v\n%s", line, text, describe(edits), out)
			}
		}
	})
}

func describe(edits []Edit) (out []string) {
	for _, e := range edits {
		out = append(out, fmt.Sprint(e.Path, " ", jsonText(e.Value), " ", e.Delete, " ", e.Comment))
	}
	return out
}

// lostLine finds a line under a top-level key that no edit names, which the
// result does not have in the same order.
func lostLine(before, after string, edits []Edit) string {
	left, edited := strings.Split(strings.ReplaceAll(after, "\r", ""), "\n"), false
	for line := range strings.Lines(before) {
		line = strings.TrimRight(line, "\r\n")
		if key, _, _ := strings.Cut(line, ":"); slices.Contains(keys, key) {
			edited = slices.ContainsFunc(edits, func(e Edit) bool { return e.Path[0].Key == key })
		}
		// A block scalar that ended an unended file needs a new header.
		if edited || line == "" || !strings.HasSuffix(before, "\n") && strings.ContainsAny(line, "|>") {
			continue
		}
		if !strings.HasSuffix(before, "\n") && (strings.HasSuffix(line, "# text") || strings.HasSuffix(line, "more")) {
			continue
		}
		i := slices.Index(left, line)
		if i < 0 {
			return line
		}
		left = left[i+1:]
	}
	return ""
}

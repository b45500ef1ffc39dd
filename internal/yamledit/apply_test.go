package yamledit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
)

type fields = map[string]any

func path(text string) fieldpath.Path {
	p, err := fieldpath.Parse(text)
	if err != nil {
		panic(err)
	}
	return p
}

func set(at string, value any) []Edit { return []Edit{{Path: path(at), Value: value}} }
func drop(at string) []Edit           { return []Edit{{Path: path(at), Delete: true}} }
func remark(at string, value any, comment string) []Edit {
	return []Edit{{Path: path(at), Value: value, Comment: comment}}
}

type example struct {
	name, before string
	at           Locator
	edits        []Edit
	after        string
}

func run(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got, err := Apply([]byte(e.before), e.at, e.edits)
			if err != nil {
				t.Fatal(err)
			}
			if d := cmp.Diff(e.after, string(got)); d != "" {
				t.Errorf("got:\n%s\n(-want +got):\n%s", got, d)
			}
		})
	}
}

func TestBlockStyle(t *testing.T) {
	toleration := corev1.Toleration{Key: "pool", Operator: "Equal", Value: "true", Effect: "NoSchedule"}
	run(t, []example{
		{name: "scalar", before: "a:   0.1   # idle\nb: 010\n", edits: set("a", "100m"), after: "a:   100m   # idle\nb: 010\n"},
		{name: "quotes stay", before: "a: '1'\nb: \"1\"\n", edits: append(set("a", "it's"), set("b", "x")...), after: "a: 'it''s'\nb: \"x\"\n"},
		{name: "YAML 1.1", before: "", edits: set("a", []string{"true", "1", "y", "1:30", "010", "1_000", "~", "", "a: b", "1e3", "2Gi"}),
			after: "a:\n- \"true\"\n- \"1\"\n- \"y\"\n- \"1:30\"\n- \"010\"\n- \"1_000\"\n- \"~\"\n- \"\"\n- \"a: b\"\n- \"1e3\"\n- 2Gi\n"},
		{name: "key that is a boolean", before: "y: 1\n", edits: append(set("true", 2), set("y", 3)...), after: "y: 2\n\"y\": 3\n"},
		{name: "missing parents", before: "a:\n    b: 1\n\n# c\nc: 2\n", edits: set("a.x.z", 1), after: "a:\n    b: 1\n    x:\n        z: 1\n\n# c\nc: 2\n"},
		{name: "map placeholder", before: "r: {} # none\n  # limits: x\nb: 1\n", edits: set("r.limits.cpu", "1"), after: "r: # none\n  limits:\n    cpu: \"1\"\n  # limits: x\nb: 1\n"},
		{name: "null placeholders", before: "a:\nb: ~\n", edits: append(set("a.x", 1), set("b[0]", 1)...), after: "a:\n  x: 1\nb:\n- 1\n"},
		{name: "list placeholder", before: "l:\n  - 1\nt: []\n", edits: set("t[0]", toleration), after: "l:\n  - 1\nt:\n  - key: pool\n    operator: Equal\n    value: \"true\"\n    effect: NoSchedule\n"},
		{name: "append", before: "l:\n- a # one\nm: 1\n", edits: set("l[9]", "b"), after: "l:\n- a # one\n- b\nm: 1\n"},
		{name: "prepend", before: "l:\n- a # one\n", edits: set("l", []string{"b", "a"}), after: "l:\n- b\n- a # one\n"},
		{name: "by name", before: "c:\n- name: a\n- name: b\n", edits: append(set("c[a].x", 1), set("c[new].x", 2)...), after: "c:\n- name: a\n  x: 1\n- name: b\n- name: new\n  x: 2\n"},
		{name: "null", before: "a: # why\n  b: 1\nc: 2\n", edits: set("a", nil), after: "a: null # why\nc: 2\n"},
		{name: "whole map keeps what is equal", before: "a:\n  b: 1 # b\n  c: 2\n", edits: set("a", fields{"b": 1, "d": 3}), after: "a:\n  b: 1 # b\n  d: 3\n"},
		{name: "lines", before: "a: x # c\nb: 1\n", edits: set("a", "one\n\ntwo\n"), after: "a: | # c\n  one\n\n  two\nb: 1\n"},
		{name: "text to list", before: "a: |\n  - key: x\nb: 1\n", edits: set("a", []any{fields{"key": "x"}}), after: "a:\n- key: x\nb: 1\n"},
		{name: "after kept blank lines", before: "a: |+\n  x\n\n", edits: set("b", 1), after: "a: |+\n  x\n\nb: 1\n"},
		{name: "delete", before: "a: 1\n# b\nb:\n  - 1\nc: 3\n", edits: drop("b"), after: "a: 1\n# b\nc: 3\n"},
		{name: "delete the last key", before: "a: # c\n  b: 1\n", edits: drop("a.b"), after: "a: {} # c\n"},
		{name: "delete beside the dash", before: "- a: 1\n  b: 2\n", edits: drop("[0].a"), after: "- b: 2\n"},
		{name: "delete an element", before: "c:\n- name: a # 1\n- name: b # 2\n", edits: drop("c[a]"), after: "c:\n- name: b # 2\n"},
		{name: "delete a repeated element", before: "- a\n- b # 1\n- a\n", edits: drop("[0]"), after: "- b # 1\n- a\n"},
		{name: "delete a repeated key", before: "a: 1\nb: 2\na: 3\n", edits: drop("a"), after: "b: 2\n"},
		{name: "delete nothing", before: "a: 1\n", edits: drop("b.c"), after: "a: 1\n"},
		{name: "comment", before: "a: 1 # old\n", edits: append(remark("a", 2, "a\nguess"), remark("l[5].x", 1, "new")...), after: "a: 2 # old # a guess\nl:\n- x: 1 # new\n"},
		{name: "no comment without a change", before: "a: 1\n", edits: remark("a", 1, "guess"), after: "a: 1\n"},
	})
}

func TestFlowStyleAndJSON(t *testing.T) {
	run(t, []example{
		{name: "replace", before: "r: {cpu: 0.1, m: x} # c\n", edits: set("r.cpu", "a,b"), after: "r: {cpu: \"a,b\", m: x} # c\n"},
		{name: "insert", before: "r: { a: 1 }\n", edits: remark("r.b.c", []int{1}, "why"), after: "r: { a: 1, b: {c: [1]} } # why\n"},
		{name: "two remarks on a line", before: "r: {a: {}}\n", edits: slices.Concat(remark("r.a.x", 1, "us: a guess"), remark("r.b.x", 2, "us: a copy"), remark("r.b.z", 3, "us: a guess")),
			after: "r: {a: {x: 1}, b: {x: 2, z: 3}} # us: a guess (a.x, b.z); a copy (b.x)\n"},
		{name: "own lines", before: "l: [\n  a, # one\n  b # two\n]\n", edits: set("l[2]", "c"), after: "l: [\n  a, # one\n  b, # two\n  c\n]\n"},
		{name: "delete", before: "l: [a, b, c]\nm: {a: 1}\n", edits: append(append(drop("l[2]"), drop("l[0]")...), drop("m.a")...), after: "l: [b]\nm: {}\n"},
		{name: "comment against a comma", before: "l: [a,# one\n b]\n", edits: drop("l[1]"), after: "l: [a # one\n ]\n"},
		{name: "JSON", before: "{\n\t\"a\": {},\n\t\"e\": \"\\ud83d\\ude00\"\n}", edits: append(remark("a.b", "<", "no"), set("c", []int{1})...),
			after: "{\n\t\"a\": {\n\t\t\"b\": \"<\"\n\t},\n\t\"e\": \"\\ud83d\\ude00\",\n\t\"c\": [\n\t\t1\n\t]\n}"},
		{name: "JSON delete", before: "{\n  \"a\": 1,\n  \"b\": 2\n}\n", edits: drop("b"), after: "{\n  \"a\": 1\n}\n"},
		{name: "JSON on one line", before: `{"a": 1}`, edits: set("b.c", []any{"x: y", 1}), after: `{"a": 1, "b": {"c": ["x: y", 1]}}`},
		{name: "minified", before: `{"a":1}`, edits: set("b.c", "x"), after: `{"a":1,"b":{"c":"x"}}`},
		{name: "bare braces", before: "{}\n", edits: set("a.b", 1), after: "a:\n  b: 1\n"},
		{name: "bare braces in JSON", before: "{}\n", at: Locator{File: "v.json"}, edits: set("a", 1), after: "{\n  \"a\": 1\n}\n"},
	})
}

func TestAnchors(t *testing.T) {
	const shared = "a: &r\n  cpu: 1 # c\n  m: 2\nb: *r\nc: *r\n"
	const merged = "a: &r {x: {p: 1}, z: 2}\nb:\n  <<: *r\n"
	run(t, []example{
		{name: "through an alias", before: shared, edits: set("b.cpu", 3), after: "a: &r\n  cpu: 1 # c\n  m: 2\nb:\n  <<: *r\n  cpu: 3\nc: *r\n"},
		{name: "at the anchor", before: shared, edits: set("a.cpu", 3), after: "a:\n  cpu: 3 # c\n  m: 2\nb: &r\n  cpu: 1\n  m: 2\nc: *r\n"},
		{name: "for all alike", before: shared, edits: append(append(set("a.cpu", 3), set("b.cpu", 3)...), set("c.cpu", 3)...), after: strings.Replace(shared, "1", "3", 1)},
		{name: "delete through an alias", before: shared, edits: drop("c.cpu"), after: "a: &r\n  cpu: 1 # c\n  m: 2\nb: *r\nc:\n  m: 2\n"},
		{name: "through a merge key", before: merged, edits: set("b.x.q", 3), after: merged + "  x:\n    p: 1\n    q: 3\n"},
		{name: "delete what is merged", before: merged, edits: drop("b.x"), after: "a: &r {x: {p: 1}, z: 2}\nb:\n  z: 2\n"},
		{name: "scalar", before: "a: &c 1\nb: *c\n", edits: set("a", 2), after: "a: 2\nb: &c 1\n"},
		{name: "placeholder for all alike", before: "a: &r {}\nb: *r\n", edits: append(set("a.x", 1), set("b.x", 1)...), after: "a: &r\n  x: 1\nb: *r\n"},
		{name: "for all at one anchor only", before: shared + "d: &s [1]\ne: *s\n", edits: slices.Concat(set("b.cpu", 3), set("d[0]", 2), set("e[0]", 2)),
			after: "a: &r\n  cpu: 1 # c\n  m: 2\nb:\n  <<: *r\n  cpu: 3\nc: *r\nd: &s [2]\ne: *s\n"},
		{name: "unused anchor stays", before: "a: &c 1\n", edits: set("a", 2), after: "a: &c 2\n"},
	})
}

func TestFiles(t *testing.T) {
	utf16 := func(text string) string {
		out, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	const list = "kind: List\nitems:\n- kind: A\n- kind: B\n"
	const app = "values: |  # v\n    a: 1 # c\n    \n    r: {}\nnext: 1\n"
	within := Locator{Within: path("values")}
	run(t, []example{
		{name: "comments only", before: "---\n# nothing", edits: set("a", 1), after: "---\n# nothing\na: 1"},
		{name: "BOM and CRLF", before: "\ufeffa: 1\r\n", edits: set("b.c", "é"), after: "\ufeffa: 1\r\nb:\r\n  c: é\r\n"},
		{name: "UTF-16", before: utf16("é: 1\r\n"), edits: set("b", 2), after: utf16("é: 1\r\nb: 2\r\n")},
		{name: "no last line break", before: "a: 1", edits: set("b", 2), after: "a: 1\nb: 2"},
		{name: "block at the very end", before: "a: |\n  x", edits: set("b", 2), after: "a: |-\n  x\nb: 2"},
		{name: "first document", before: "---\na: 1\n---\nb: 2\n", edits: set("c", 3), after: "---\na: 1\nc: 3\n---\nb: 2\n"},
		{name: "second document", before: "a: 1\n---\n# c\na: 1\n---\na: 1\n", at: Locator{Line: 4}, edits: set("b", 2), after: "a: 1\n---\n# c\na: 1\nb: 2\n---\na: 1\n"},
		{name: "List item", before: list, at: Locator{Line: 3}, edits: set("b", 2), after: "kind: List\nitems:\n- kind: A\n  b: 2\n- kind: B\n"},
		{name: "items on one line", before: `{"kind":"List","items":[{"kind":"A"},{"kind":"B"}]}`, at: Locator{Line: 1, Kind: "B"}, edits: set("b", 2), after: `{"kind":"List","items":[{"kind":"A"},{"kind":"B","b":2}]}`},
		{name: "within a block", before: app, at: within, edits: remark("r.x", "y", "guess"), after: "values: |  # v\n    a: 1 # c\n    \n    r:\n      x: \"y\" # guess\nnext: 1\n"},
		{name: "within a block at the very end", before: "values: |\n  a: 1", at: within, edits: set("b", 2), after: "values: |\n  a: 1\n  b: 2"},
		{name: "within nothing", before: "a: 1\n", at: within, edits: set("b", 2), after: "a: 1\nvalues: |\n  b: 2\n"},
	})
}

func TestRefusals(t *testing.T) {
	for _, e := range []example{
		{before: "a: 1\nb: 2\n", at: Locator{Line: 2}, after: "line 2: 0 objects start here, where one is needed"},
		{before: "a: 1\n---\nb: 2\nc: d: e\n", at: Locator{Line: 3}, after: "line 4: mapping values are not allowed in this context"},
		{before: "a: *hunter2\n", after: "line 1: the document is not YAML that Kubernetes reads"},
		{before: "a: 1\n# caf\xe9\n", after: "line 2: not valid UTF-8 or UTF-16, so an edit would damage it"},
		{before: "a: [1]\n", at: Locator{Within: path("a")}, after: "a is not text"},
	} {
		if _, err := Apply([]byte(e.before), e.at, set("x", 1)); err == nil || err.Error() != e.after {
			t.Errorf("Apply(%q) = %v, want %s", e.before, err, e.after)
		}
	}
}

func TestApplyAllLocatesInTheOriginal(t *testing.T) {
	const before = "a: 1\n---\nkind: List\nitems:\n- a: 2\n- a: 3\n"
	targets := []Target{{Locator{Line: 1}, set("b", 1)}, {Locator{Line: 5}, set("b", 2)}, {Locator{Line: 6}, set("b", 3)}}
	got, failed := ApplyAll([]byte(before), targets)
	if want := "a: 1\nb: 1\n---\nkind: List\nitems:\n- a: 2\n  b: 2\n- a: 3\n  b: 3\n"; string(got) != want || failed != nil {
		t.Errorf("got %q, %v, want %q", got, failed, want)
	}
	targets[1].At.Line = 4
	got, failed = ApplyAll([]byte(before), targets)
	if want := "map[1:line 4: 0 objects start here, where one is needed]"; got != nil || fmt.Sprint(failed) != want {
		t.Errorf("got %q, %v, want %s", got, failed, want)
	}
}

// BenchmarkManyEdits makes one edit to each of n parts of a file.
func BenchmarkManyEdits(b *testing.B) {
	const part = "  image: example.com/app:1\n  limits:\n    cpu: 0.1\n"
	inItem := func(i int) (Locator, fieldpath.Path) { return Locator{}, path("items").Index(i).Key("limits", "cpu") }
	for _, shape := range []struct {
		name, head, part, tail string
		place                  func(i int) (Locator, fieldpath.Path)
	}{
		{"list", "items:\n", "-\n" + part, "", inItem},
		{"aliases", "r: &r {cpu: 0.1}\nitems:\n", "- limits: *r\n", "", inItem},
		{"minified", `{"items":[`, `{"image":"app","limits":{}},`, "{}]}", inItem},
		{"documents", "", part + "---\n", "", func(i int) (Locator, fieldpath.Path) { return Locator{Line: 1 + 4*i}, path("limits.cpu") }},
		{"new keys", "a: 1\n", "# a comment\n", "", func(i int) (Locator, fieldpath.Path) { return Locator{}, fieldpath.Keys(fmt.Sprint("app", i)) }},
	} {
		for _, n := range []int{400, 4000} {
			data := []byte(shape.head + strings.Repeat(shape.part, n) + shape.tail)
			var targets []Target
			for i := range n {
				at, p := shape.place(i)
				targets = append(targets, Target{at, []Edit{{Path: p, Value: "100m", Comment: "respelled"}}})
			}
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					if _, failed := ApplyAll(data, targets); failed != nil {
						b.Fatal(failed[0])
					}
				}
			})
		}
	}
}

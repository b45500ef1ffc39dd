package yamledit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// FuzzApply holds one edit to its meaning, to the comments and lines around it,
// and to changing nothing the second time.
func FuzzApply(f *testing.F) {
	for _, seed := range []string{
		"a: &x {b: [1, c: d]} # 1\nb:\n  <<: *x # 2\n", "? a\n: |+\n  x\n\nb: !!str 'c'", `{"a":[{}]}`, "a:\n- - b # c\n-\n",
		"# 1\na: # 2\n  # 3\n  b: 1 # 4\n  c: >\n    x\n# 5\nd: 2\n", "a: { # 1\n  b: 1, # 2\n  # 3\n  c: [] # 4\n} # 5\r\n",
	} {
		f.Add(seed, "a.b", "v\n", false)
		f.Add(seed, "a.e.f", "v", false)
		f.Add(seed, "a[0]", "", true)
		f.Add(seed, "a.c", "", true)
	}
	f.Fuzz(func(t *testing.T, text, at, value string, remove bool) {
		p, err := fieldpath.Parse(at)
		before, readErr := read([]byte(text))
		content, isMap := before.(fields)
		// The oracle reads one document in UTF-8, and JSON as YAML.
		if docs := split(text, ""); err != nil || readErr != nil || !isMap || len(p) == 0 || p[0].Kind != fieldpath.ByKey || len(docs) > 1 ||
			!utf8.ValidString(text+at+value) || strings.Contains(text, "\ufeff") || docs[0].isJSON && !docs[0].holds(before) {
			return
		}
		edit := Edit{Path: p, Value: value, Delete: remove, Comment: "why"}
		out, err := Apply([]byte(text), Locator{}, []Edit{edit})
		if err != nil {
			return
		}
		want := p.Set(content, value)
		if remove {
			want = p.Delete(content)
		}
		got, err := split(string(out), "")[0].decode()
		if d := cmp.Diff(want, got); d != "" || err != nil {
			t.Fatalf("%q became %q: %v (-want +got):\n%s", text, out, err, d)
		}
		if harm := collateral(text, string(out), edit); harm != "" {
			t.Fatalf("%q became %q: %s", text, out, harm)
		}
		if now, _ := p.Get(got); !remove && now == value {
			if again, err := Apply(out, Locator{}, []Edit{edit}); err != nil || string(again) != string(out) {
				t.Fatalf("%q became %q, then %q: %v", text, out, again, err)
			}
		}
	})
}

// collateral names a comment or a line that one edit lost, outside the entries
// that it replaces or removes.
func collateral(before, after string, edit Edit) string {
	isJSON := split(before, "")[0].isJSON
	root, err := parse(before, isJSON)
	content, _ := read([]byte(before))
	if err != nil {
		return ""
	}
	doomed := doomedBy(root, byPosition(edit.Path, content))
	spared := func(from, to int) bool {
		return !slices.ContainsFunc(doomed, func(e *entry) bool { return e.start <= to && from <= lineEnd(before, e.value.end) })
	}
	inScalar := make([]bool, len(before))
	root.walk(func(n *node) {
		for i := n.start; i < n.end && n.Kind == yamlv3.ScalarNode; i++ {
			inScalar[i] = i >= n.body && (!n.isBlockScalar() || i > lineEnd(before, n.body))
		}
	})
	kept := map[string]int{}
	for pos := 0; pos < len(after); pos = nextLine(after, pos) {
		kept[after[pos:lineEnd(after, pos)]]++
	}
	var changed []string
	for pos := 0; pos < len(before); pos = nextLine(before, pos) {
		end := lineEnd(before, pos)
		line, comment := before[pos:end], pos
		for comment < end && (before[comment] != '#' || inScalar[comment]) {
			comment++
		}
		switch {
		case !spared(pos, end) || strings.TrimSpace(line) == "":
		case kept[line] > 0:
			kept[line]--
		case !strings.Contains(after, before[comment:end]):
			return fmt.Sprintf("lost the comment %q", before[comment:end])
		case !strings.ContainsAny(line, "&*!"):
			changed = append(changed, line)
		}
	}
	// A neighbour may gain or lose a comma, a dash, or the {} of an emptied map. A
	// block scalar that ended an unended file needs a new header.
	allowed := 0
	if edit.Delete || strings.ContainsAny(before, "[{") {
		allowed = 2
	}
	if len(changed) > allowed && (strings.HasSuffix(before, "\n") || !strings.ContainsAny(before, "|>")) {
		return fmt.Sprintf("changed the lines %q", changed)
	}
	return ""
}

// doomedBy lists the entries that an edit at a path may rewrite.
func doomedBy(n *node, path fieldpath.Path) []*entry {
	if len(path) == 0 {
		return []*entry{n.holder}
	}
	var doomed []*entry
	n, kind := n.resolved(), yamlv3.MappingNode
	if path[0].Kind == fieldpath.ByIndex {
		kind = yamlv3.SequenceNode
	}
	if n.Kind != kind || len(n.entries) == 0 {
		return []*entry{n.holder}
	}
	for _, e := range n.entries {
		onPath := e.key == nil && e.index == path[0].Index || e.key != nil && e.name() == path[0].Key
		switch merge := n.lookup(path[0].Key).merge; {
		case e.isMerge() && e.value.target != nil && e.value.target.start >= n.body:
			return []*entry{n.holder} // the map merges a part of itself
		case e.isMerge():
			doomed = append(append(doomed, e), doomedBy(e.value, path)...)
		case onPath && merge != nil && e.start < merge.start: // which overrides it
			doomed = append(doomed, e)
		case e.key == nil && path[0].Index < len(n.entries) && !onPath && isPartner(e.value.content(), n.entries[path[0].Index].value.content()):
			doomed = append(doomed, e) // either may be the one to go
		case onPath:
			doomed = append(doomed, doomedBy(e.value, path[1:])...)
		}
	}
	return doomed
}

func isPartner(a, b any) bool { return newQueue([]any{a}).head() == newQueue([]any{b}).head() }

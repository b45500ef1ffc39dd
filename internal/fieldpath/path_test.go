package fieldpath_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
)

func tree(t *testing.T, text string) map[string]any {
	t.Helper()
	var out map[string]any
	if err := yaml.Unmarshal([]byte(text), &out); err != nil {
		t.Fatal(err)
	}
	return out
}

func TestSpelling(t *testing.T) {
	for text, path := range map[string]fieldpath.Path{
		`spec.containers[app].resources`:  fieldpath.Keys("spec", "containers").Named("app").Key("resources"),
		`tolerations[0].key`:              fieldpath.Keys("tolerations").Index(0).Key("key"),
		`metadata.annotations["a.dev/b"]`: fieldpath.Keys("metadata", "annotations", "a.dev/b"),
		`ports[name="80"]`:                fieldpath.Keys("ports").Named("80"),
		`[""]["a\"]"]`:                    fieldpath.Keys("", `a"]`),
	} {
		if got := path.String(); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
		if got, err := fieldpath.Parse(text); err != nil || !cmp.Equal(got, path) {
			t.Errorf("Parse(%s) = %v, %v", text, got, err)
		}
	}
	if _, err := fieldpath.Parse("a..b"); fmt.Sprint(err) != `path "a..b": cannot read "..b"` {
		t.Errorf("got %v", err)
	}
}

func TestEditsLeaveTheOriginal(t *testing.T) {
	const text = `{list: [{name: a, v: 1}, {name: b}], keep: 1}`
	before, list := tree(t, text), fieldpath.Keys("list")
	after := list.Named("c").Key("x", "z").Set(before, "new")
	after = list.Named("a").Key("v").Delete(list.Named("b").Delete(after))

	if diff := cmp.Diff(tree(t, `{list: [{name: a}, {name: c, x: {z: new}}], keep: 1}`), after); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(tree(t, text), before); diff != "" {
		t.Error(diff)
	}
	if got := fmt.Sprint(fieldpath.Changed(before, after)); got != "[list[a].v list[c] list[b]]" {
		t.Errorf("changed: %s", got)
	}
}

func TestChanged(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`{a: {}}`, `{a: {b: {c: 1, d: 2}}}`, "[a.b.c a.b.d]"},
		{`{a: [{name: p}, {name: q}]}`, `{a: [{name: q}, {name: p}]}`, "[a]"},
		{`{a: {b: null}, c: 1}`, `{a: {}, c: 2}`, "[a.b c]"},
		{`{a: null, c: 1}`, `{c: 2}`, "[a c]"},
		{`{a: 1}`, `{a: 1}`, "[]"},
	} {
		if got := fmt.Sprint(fieldpath.Changed(tree(t, c.before), tree(t, c.after))); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.before, c.after, got, c.want)
		}
	}
}

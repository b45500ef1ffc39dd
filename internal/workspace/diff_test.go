package workspace

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDiffText(t *testing.T) {
	inFolder(t, map[string]string{"v.yaml": "a: 1\nb: 2\n", "same": "x"})
	got := New(nil).With("./v.yaml", []byte("a: 1\nb: 3")).With("same", []byte("x")).With("new.yaml", []byte("c: 1\n")).Diff()
	want := "--- /dev/null\n+++ b/new.yaml\n@@ -0,0 +1,1 @@\n+c: 1\n" +
		"--- a/v.yaml\n+++ b/v.yaml\n@@ -1,2 +1,2 @@\n a: 1\n-b: 2\n+b: 3\n\\ No newline at end of file\n"
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestDiffAppliesAndShowsNoSecret(t *testing.T) {
	const filler = "p: 1\nq: 2\nr: 3\ns: 4\n"
	for name, c := range map[string]struct {
		before      string
		unidiffZero bool
	}{
		"plain":            {before: strings.Repeat(filler+"cpu: OLD\n"+filler+"---\n", 300)},
		"CRLF and BOM":     {before: "\ufeffa: 1\r\ncpu: OLD\r\nb: 2"},
		"Secret above":     {before: "kind: Secret\nstringData:\n  k: |\n    hunter2\n    # hunter2\n---\ncpu: OLD\n" + filler},
		"Secret below":     {before: filler + "cpu: OLD\n---\ndata: {k: hunter2}\nkind: Secret\n"},
		"escaped":          {before: "kind: Secret\ndata:\n  k: \"a\\tb\n    hunter2\"\n---\ncpu: OLD\n" + filler},
		"chart value":      {before: "githubConfigSecret:\n  github_app_id: hunter2\ncpu: OLD\n" + filler},
		"environment":      {before: "env:\n- name: DB_PASSWORD\n  value: hunter2\ncpu: OLD\n"},
		"within a block":   {before: "values: |\n  token: hunter2\n  cpu: OLD\n" + filler},
		"known from chart": {before: "dsn: x:known-value@db\ncpu: OLD\n" + filler},
		"between changes":  {before: "a: OLD\nb: 1\npassword: hunter2\nc: OLD\n" + filler},
		"on the next line": {before: filler + "cpu: OLD\npassword: hunter2\n", unidiffZero: true},
	} {
		git := []string{"git", "apply"}
		if c.unidiffZero {
			git = append(git, "--unidiff-zero")
		}
		for _, tool := range [][]string{git, {"patch", "-p1", "--binary", "--fuzz=0"}} {
			t.Run(name+"/"+tool[0], func(t *testing.T) {
				if _, err := exec.LookPath(tool[0]); err != nil {
					t.Skip(err)
				}
				inFolder(t, map[string]string{"my file.yaml": c.before})
				after := strings.ReplaceAll(c.before, "OLD", "NEW")
				diff := New(nil).With("my file.yaml", []byte(after)).Diff("known-value")
				if strings.Contains(diff, "hunter2") || strings.Contains(diff, "known-value") || strings.HasPrefix(diff, "#") != c.unidiffZero {
					t.Errorf("diff:\n%s", diff)
				}
				if n := strings.Count(c.before, "OLD"); strings.Count(diff, "\n-") > n+1 {
					t.Errorf("more than %d lines are removed: %d", n, strings.Count(diff, "\n-"))
				}
				cmd := exec.CommandContext(t.Context(), tool[0], tool[1:]...)
				cmd.Stdin = strings.NewReader(diff)
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%v: %s\n%s", err, out, diff)
				}
				wantFolder(t, map[string]string{"my file.yaml": after})
			})
		}
	}
}

func TestDiffHidesASecretOnAChangedLine(t *testing.T) {
	inFolder(t, map[string]string{"v": "{token: hunter2, cpu: 1}\n"})
	want := "# A changed line holds a secret, which is hidden, so this diff is only for reading.\n" +
		"--- a/v\n+++ b/v\n@@ -1,1 +1,1 @@\n-{token: ***, cpu: 1}\n+{token: ***, cpu: 2}\n"
	if d := cmp.Diff(want, New(nil).With("v", []byte("{token: hunter2, cpu: 2}\n")).Diff()); d != "" {
		t.Error(d)
	}
}

func TestHideTakesAShortSecretOnlyWhole(t *testing.T) {
	if got, want := hide("{secret: s, resources: {}}", []string{"s"}), "{secret: ***, resources: {}}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/chartlist"
)

// TestFixCharts fixes every listed chart under two sets of rules. The helm on
// PATH must then render pods that fit, and nothing else that differs. With -v it
// lists the containers that fall to a profile.
func TestFixCharts(t *testing.T) {
	charts := chartlist.Read(t)
	for _, rules := range []string{"fix-quota", "fix-no-cpu-limits"} {
		t.Run(rules, func(t *testing.T) {
			byValue, all := 0, 0
			for _, chart := range charts {
				t.Run(chart.Name, func(t *testing.T) {
					for _, fix := range fixChart(t, chart, "testdata/"+rules+".yaml") {
						if fix.Container == "" {
							continue
						}
						if all++; fix.Route == result.RouteValue {
							byValue++
						} else {
							t.Logf("%s: %s, container %s: %s", fix.Route, fix.Pod, fix.Container, fix.Notes[0])
						}
					}
				})
			}
			t.Logf("%d of %d containers are fixed through values", byValue, all)
			if byValue*10 < all*9 {
				t.Error("that is less than 90%")
			}
		})
	}
}

func fixChart(t *testing.T, chart chartlist.Chart, rules string) []result.Fix {
	out := t.TempDir()
	values := writeFile(t, out, "values.yaml", nil)
	args := slices.Concat(chart.Args, []string{"--kube-version", "1.34.3", "-n", "shop", "-f", values})
	before := helmTemplate(t, args...)
	fix := slices.Concat([]string{"fix", "--rules", rules, "--write", "--accept-guesses", "--out", out}, args)
	r, code := podtailor(t, fix...)
	// A chart's defaults may give a pod that no server takes, whatever the rules.
	_, alone := podtailor(t, append([]string{"check"}, args...)...)
	if code != alone || refusedByRules(r) {
		t.Fatalf("exit %d: %+v %v", code, r.Unfixed, r.Errors)
	}
	if len(r.Fixes) == 0 {
		return nil
	}
	after := helmTemplate(t, args...)
	if confirmed, code := confirm(t, after, r.Fixes, "-n", "shop", "--rules", rules); code != alone || refusedByRules(confirmed) {
		t.Errorf("what helm renders does not fit: exit %d: %+v", code, confirmed)
	}

	was, random := leavesOf(t, before), leavesOf(t, helmTemplate(t, slices.Concat(chart.Args, []string{"--kube-version", "1.34.3", "-n", "shop"})...))
	is := leavesOf(t, after)
	for _, leaves := range []map[string]string{was, is} {
		for path := range leaves {
			if was[path] != is[path] && was[path] == random[path] && !mayDiffer.MatchString(path) && !sameSizeFlag(was[path], is[path]) {
				t.Errorf("%s changes from %q to %q", path, was[path], is[path])
			}
		}
	}
	if again, code := podtailor(t, fix...); code != alone || len(again.Fixes) > 0 {
		t.Errorf("a second run exits %d with %+v", code, again.Fixes)
	}
	return r.Fixes
}

var (
	mayDiffer = regexp.MustCompile(`(?i)resources/(requests|limits)/|annotations/.*(checksum|hash)`)
	sizeFlag  = regexp.MustCompile(`^--[a-z-]+-(cpu|memory)-(request|limit)=`)
)

// sameSizeFlag tells a new value for the flag by which an operator sizes a
// container that it adds.
func sameSizeFlag(was, is string) bool {
	flag := sizeFlag.FindString(was)
	return flag != "" && flag == sizeFlag.FindString(is)
}

// confirm checks what helm rendered, with any profiles that the fixes need.
func confirm(t *testing.T, rendered []byte, fixes []result.Fix, args ...string) (result.Result, int) {
	t.Helper()
	args = append([]string{"check", writeFile(t, t.TempDir(), "rendered.yaml", rendered)}, args...)
	for _, fix := range fixes {
		flag := map[result.Route]string{result.RouteProfile: "--rules", result.RoutePostRender: "--post-render"}[fix.Route]
		if flag != "" && !slices.Contains(args, fix.File) {
			args = append(args, flag, fix.File)
		}
	}
	return podtailor(t, args...)
}

func refusedByRules(r result.Result) bool {
	for _, f := range r.All() {
		if f.Severity == result.Error && f.Stage != result.StageValidation {
			return true
		}
	}
	return false
}

func helmTemplate(t *testing.T, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath("helm"); err != nil {
		t.Skip("helm is not on PATH; run make servers")
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "helm", append([]string{"template"}, args...)...)
	cmd.Stderr = &stderr
	rendered, err := cmd.Output()
	if err != nil {
		t.Fatalf("helm template %v: %v: %s", args, err, &stderr)
	}
	return rendered
}

func writeFile(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// leavesOf flattens manifests into their scalars, without podtailor's own code.
func leavesOf(t *testing.T, manifests []byte) map[string]string {
	t.Helper()
	leaves := map[string]string{}
	var visit func(string, *yaml.Node)
	visit = func(path string, node *yaml.Node) {
		if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
			leaves[path] = node.Value
		}
		for i, child := range node.Content {
			switch {
			case node.Kind == yaml.MappingNode && i%2 == 1:
				visit(path+"/"+node.Content[i-1].Value, child)
			case node.Kind != yaml.MappingNode:
				visit(fmt.Sprintf("%s/%d", path, i), child)
			}
		}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(manifests))
	for i := 0; ; i++ {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return leaves
		} else if err != nil {
			t.Fatal(err)
		}
		visit(fmt.Sprint("document ", i), &document)
	}
}

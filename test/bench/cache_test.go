package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkOverlays sets a first `check` of 100 overlays beside two `kustomize build`
// at a time, and beside a second run before and after an edit to one overlay, also
// with --since.
func BenchmarkOverlays(b *testing.B) {
	podtailor, kustomize, xargs := program(b, "podtailor"), peer(b, "kustomize"), peer(b, "xargs")
	dir := b.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name, "kustomization.yaml")
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	overlay := func(i, replicas int) string {
		return fmt.Sprintf("namespace: team-%d\nresources: [../base]\npatches:\n- target: {kind: Deployment}\n  patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: any}, spec: {replicas: %d}}'\n", i, replicas)
	}
	var base, overlays strings.Builder
	for i := range 10 {
		fmt.Fprintf(&base, "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: app-%d}, spec: {selector: {matchLabels: {a: b}}, "+
			"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}\n", i)
	}
	write("base", "resources: [apps.yaml]\n")
	if err := os.WriteFile(filepath.Join(dir, "base", "apps.yaml"), []byte(base.String()), 0o644); err != nil {
		b.Fatal(err)
	}
	for i := range 100 {
		write(fmt.Sprint("team-", i), overlay(i, 1))
		fmt.Fprintln(&overlays, filepath.Join(dir, fmt.Sprint("team-", i)))
	}
	b.Chdir(dir)
	git := func(args ...string) {
		if out, err := exec.CommandContext(b.Context(), "git", append([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.com"}, args...)...).CombinedOutput(); err != nil {
			b.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	git("init")

	var first, second, edited, since, theirs []time.Duration
	for b.Loop() {
		git("add", ".")
		git("commit", "-m", "edit")
		check := []string{"check", ".", "--offline", "--cache-dir", b.TempDir()}
		first, second = append(first, measure(b, podtailor, check...).elapsed), append(second, measure(b, podtailor, check...).elapsed)
		write("team-0", overlay(0, len(first)+1))
		edited = append(edited, measure(b, podtailor, check...).elapsed)
		write("team-1", overlay(1, len(first)+1))
		since = append(since, measure(b, podtailor, append(check, "--since", "HEAD")...).elapsed)

		cmd := exec.CommandContext(b.Context(), xargs, "-P2", "-L1", kustomize, "build")
		cmd.Stdin = strings.NewReader(overlays.String())
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatalf("kustomize build: %v", err)
		}
		theirs = append(theirs, time.Since(start))
	}
	b.ReportMetric(float64(median(first))/float64(median(theirs)), "first×kustomize")
	b.ReportMetric(float64(median(second))/float64(median(first)), "second×first")
	b.ReportMetric(float64(median(edited))/float64(median(first)), "edited×first")
	b.ReportMetric(float64(median(since))/float64(median(first)), "since×first")
}

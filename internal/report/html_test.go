package report_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podtailor.dev/podtailor/internal/report"
)

// browse returns the page's DOM after its script ran in headless Chromium.
func browse(t *testing.T, page, fragment string) string {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	// Not t.TempDir, whose removal fails the test if a child process lingers.
	profile, err := os.MkdirTemp("", "podtailor-chromium")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(profile) }()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile, "--dump-dom", "file://" + file + fragment,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(dom)
}

func TestPageInABrowser(t *testing.T) {
	page := render(t, report.HTML)
	for fragment, shown := range map[string]string{"": "6 of 6", "#severity=undecided&words=CLICK": "2 of 6", "#words=absent": "0 of 6"} {
		dom := browse(t, page, fragment)
		if !strings.Contains(dom, `<output id="shown">`+shown+"</output>") {
			t.Errorf("%s: the filter does not show %s", fragment, shown)
		}
		if strings.Contains(dom, "<img") || strings.Count(dom, "<script") != 1 || !strings.Contains(dom, "&lt;img src=x&gt;") {
			t.Errorf("a hostile name became markup:\n%s", dom)
		}
	}
}

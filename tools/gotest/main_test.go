package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReport(t *testing.T) {
	const events = `
{"Action": "output", "Package": "x/a", "Test": "TestQuiet", "Output": "a log line\n"}
{"Action": "pass", "Package": "x/a", "Test": "TestQuiet"}
{"Action": "output", "Package": "x/a", "Test": "TestLong", "Output": "    a_test.go:1: too long\n"}
{"Action": "output", "Package": "x/a", "Test": "TestLong", "Output": "--- SKIP: TestLong\n"}
{"Action": "skip", "Package": "x/a", "Test": "TestLong"}
{"Action": "skip", "Package": "x/a", "Test": "TestLonger"}
{"Action": "output", "Package": "x/a", "Test": "TestWrong", "Output": "=== RUN TestWrong\n"}
{"Action": "output", "Package": "x/a", "Test": "TestWrong", "Output": "got 1, want 2\n"}
{"Action": "fail", "Package": "x/a", "Test": "TestWrong"}
{"Action": "output", "Package": "x/a", "Test": "TestStuck", "Output": "panic: test timed out\n"}
{"Action": "output", "Package": "x/a", "Output": "FAIL x/a\n"}
{"Action": "fail", "Package": "x/a"}
{"Action": "build-output", "Output": "b.go:1: syntax error\n"}
{"Action": "skip", "Package": "x/untested"}
`
	const want = `got 1, want 2
FAIL x/a
panic: test timed out
b.go:1: syntax error
SKIPPED, which is not expected: a.TestLonger (no reason given)
skipped a.TestLong (a_test.go:1: too long)
`
	var out strings.Builder
	unexpected, err := report(strings.NewReader(events), &out, []*regexp.Regexp{regexp.MustCompile(`^a\.TestLong$`)})
	if diff := cmp.Diff(want, out.String()); diff != "" || unexpected != 1 || err != nil {
		t.Errorf("got %d unexpected skips and %v (-want +got):\n%s", unexpected, err, diff)
	}
}

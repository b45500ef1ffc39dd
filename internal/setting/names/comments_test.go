package names

import (
	"fmt"
	"strings"
	"testing"
)

func TestCommentedKeysKeepTheirPlace(t *testing.T) {
	const values = "web:\n  image: x\n# a remark at the margin\n  # resources:\n  #   limits: {}\n  port: 1\n# job:\n#   tolerations: []\n"
	const want = "[web.resources web.resources.limits job job.tolerations]"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		if got := fmt.Sprint(inComments(strings.ReplaceAll(values, "\n", end))); got != want {
			t.Errorf("with line ends %q: got %s, want %s", end, got, want)
		}
	}
}

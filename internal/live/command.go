package live

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/source/helm"
)

// Command spells a command of kubectl, helm or podtailor for the user to paste.
// It reaches the same cluster as the client.
func (c *Client) Command(words ...string) string {
	words = slices.Clone(words)
	if c.flags.Kubeconfig != "" {
		words = append(words, "--kubeconfig", c.flags.Kubeconfig)
	}
	switch {
	case c.flags.Context == "":
	case words[0] == "helm":
		words = append(words, "--kube-context", c.flags.Context)
	default:
		words = append(words, "--context", c.flags.Context)
	}
	for i, word := range words {
		words[i] = helm.ShellWord(word)
	}
	return strings.Join(words, " ")
}

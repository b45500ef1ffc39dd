package workspace

import (
	"strings"
	"testing"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// However a password is written, no line of a diff shows it.
func FuzzSecretLines(f *testing.F) {
	const secret = "hunter2"
	for _, value := range []string{"hunter2", "'a\n  hunter2'", "\"a\\tb\n  hunter2\"", "|\n  a\n\n  # hunter2\n", ">-\n  a\n  hunter2", "\n  a\n  hunter2", "!!str &a hunter2", "&a:hunter2",
		"'\n  hunter2'", "'a''\n  hunter2'", "&a # it's\n  \"\n  \\x61\\x61\\x61\\x61\n  hunter2\"", "&a\n  # a comment\n  hunter2", "&a\n  # a comment\n  |\n  hunter2"} {
		f.Add("a: 1\npassword: " + value + "\nb: 2\n")
	}
	f.Add("{password: hunter2}\r\n")
	f.Add("a: 1\rb: \"\u2028\"\rpassword: hunter2\r")
	f.Add("{password: a\nhunter2,b: 1}")
	f.Fuzz(func(t *testing.T, text string) {
		// Only a file that the editor's parser reads is ever changed.
		var fields map[string]any
		if yaml.UnmarshalStrict([]byte(text), &fields) != nil || yamlv3.Unmarshal([]byte(text), &yamlv3.Node{}) != nil || strings.Count(text, secret) != 1 {
			return
		}
		if password, _ := fields["password"].(string); !strings.Contains(password, secret) {
			return
		}
		s := newSide(text, nil)
		for i, line := range s.lines {
			if strings.Contains(hide(line, s.secrets[i]), secret) {
				t.Errorf("line %d of %q shows the password", i+1, text)
			}
		}
	})
}

package workspace

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	yamlv3 "go.yaml.in/yaml/v3"
)

const lineBreaks = `\r\n\x{85}\x{2028}\x{2029}`

var (
	secretKey = regexp.MustCompile(`(?i)(passw(or)?d|passphrase|secrets?|tokens?|credentials?|(api|access|private|secret|license)[_.-]?key)$`)
	// These name a Secret rather than hold one.
	referenceKey = regexp.MustCompile(`(?i)^existing|(pull|from|tls|extra|env|cert)[_-]?secrets?$|name$`)
	word         = regexp.MustCompile(`^\w+$`)
	yamlLine     = regexp.MustCompile(`[^` + lineBreaks + `]*(?:\r\n|[` + lineBreaks + `])|.+`)
	// A node starts at its anchor or tag, and comments may stand between those and its value.
	beforeValue = regexp.MustCompile(`^(?:&[\w-]*|![^ \t` + lineBreaks + `]*|#[^` + lineBreaks + `]*|[ \t` + lineBreaks + `])*`)
	quoted      = regexp.MustCompile(`^(?s:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
)

// IsSecretKey reports whether a key is named like one that holds a secret.
func IsSecretKey(key string) bool {
	return secretKey.MatchString(key) && !referenceKey.MatchString(key)
}

// minSecretLength keeps a value such as "1" from hiding every line with a 1.
const minSecretLength = 4

// secretsByLine finds the texts to hide on each line, counted from zero.
func secretsByLine(lines, known []string) map[int][]string {
	s := secretScan{found: map[int][]string{}}
	for i, line := range lines {
		for _, part := range yamlLine.FindAllString(line, -1) {
			s.lines, s.within = append(s.lines, part), append(s.within, i)
		}
	}
	s.stream(strings.Join(lines, ""), 0)
	var parts []string
	for _, secret := range known {
		parts = append(parts, secret, "")
	}
	anyPart := strings.NewReplacer(parts...)
	for i, line := range lines {
		if anyPart.Replace(line) == line {
			continue
		}
		for _, part := range parts {
			if part != "" && strings.Contains(line, part) {
				s.found[i] = append(s.found[i], part)
			}
		}
	}
	return s.found
}

type secretScan struct {
	// lines are as YAML counts them, and within has the line of the diff for each.
	lines  []string
	within []int
	found  map[int][]string
	// text is the stream in which a node's position counts, from each line to its end.
	text []string
}

func (s *secretScan) add(line int, secret string) {
	s.found[s.within[line]] = append(s.found[s.within[line]], secret)
}

// stream scans YAML that starts after offset lines of the file.
func (s *secretScan) stream(text string, offset int) {
	defer func(outer []string) { s.text = outer }(s.text)
	s.text = nil
	for _, line := range yamlLine.FindAllStringIndex(text, -1) {
		s.text = append(s.text, text[line[0]:])
	}
	for decoder := yamlv3.NewDecoder(strings.NewReader(text)); ; {
		var doc yamlv3.Node
		if decoder.Decode(&doc) != nil {
			return
		}
		s.visit(&doc, offset, false)
	}
}

// visit marks the scalars of n if secret is set, and looks for more below it.
func (s *secretScan) visit(n *yamlv3.Node, offset int, secret bool) {
	switch {
	case secret && n.Alias != nil && n.Alias.Kind == yamlv3.ScalarNode:
		s.mark(n.Alias, offset)
	case secret && n.Kind == yamlv3.ScalarNode:
		s.mark(n, offset)
	case n.Style == yamlv3.LiteralStyle:
		s.stream(n.Value, offset+n.Line)
	case n.Kind == yamlv3.MappingNode:
		isSecret, name := textAt(n, "kind") == "Secret", textAt(n, "name")
		for pair := range slices.Chunk(n.Content, 2) {
			key, value := pair[0].Value, pair[1]
			switch {
			case isSecret && (key == "data" || key == "stringData"):
				s.markAll(cmp.Or(value.Alias, value), offset)
			case isSecret && key == "metadata":
				// An exported Secret repeats its data in an annotation.
				s.visitCopies(value, offset)
			default:
				named := secretKey.MatchString(key) || key == "value" && secretKey.MatchString(name)
				inherited := secret && value.Kind == yamlv3.ScalarNode && key != "key"
				s.visit(value, offset, (named || inherited) && !referenceKey.MatchString(key))
			}
		}
	default:
		for _, child := range n.Content {
			s.visit(child, offset, secret)
		}
	}
}

func (s *secretScan) markAll(n *yamlv3.Node, offset int) {
	if n.Alias != nil && n.Alias.Kind == yamlv3.ScalarNode {
		n = n.Alias
	}
	s.mark(n, offset)
	for i, child := range n.Content {
		if n.Kind != yamlv3.MappingNode || i%2 == 1 {
			s.markAll(child, offset)
		}
	}
}

func (s *secretScan) visitCopies(n *yamlv3.Node, offset int) {
	if strings.Contains(n.Value, `"Secret"`) {
		s.mark(n, offset)
	}
	for _, child := range n.Content {
		s.visitCopies(child, offset)
	}
}

func textAt(mapping *yamlv3.Node, key string) string {
	return cmp.Or(fieldOf(mapping, key), &yamlv3.Node{}).Value
}

// fieldOf returns nil unless n is a map that has the key.
func fieldOf(n *yamlv3.Node, key string) *yamlv3.Node {
	for pair := range slices.Chunk(n.Content, 2) {
		if n.Kind == yamlv3.MappingNode && pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

// mark notes a scalar on each line that it may reach. Where the value is not
// spelled as it reads, the whole of a line is to be hidden.
func (s *secretScan) mark(n *yamlv3.Node, offset int) {
	if n.Kind != yamlv3.ScalarNode || n.Value == "" || n.Tag == "!!bool" || n.Tag == "!!null" || n.Line > len(s.text) {
		return
	}
	rest, first := s.valueOf(n)
	if first += offset; first >= len(s.lines) {
		return
	}
	isBlock := n.Style&(yamlv3.LiteralStyle|yamlv3.FoldedStyle) != 0
	if !isBlock && strings.Contains(s.lines[first], n.Value) {
		s.add(first, n.Value)
		return
	}
	if text := quoted.FindString(rest); text != "" {
		for i := first; i < min(first+breaksIn(text)+1, len(s.lines)); i++ {
			if line := strings.TrimSpace(s.lines[i]); line != "" {
				s.add(i, line)
			}
		}
		return
	}
	// A line shows no more of the value than it has characters.
	left := len(strings.Join(strings.Fields(n.Value), ""))
	if !isBlock {
		s.add(first, strings.TrimSpace(s.lines[first]))
	}
	for i := first + 1; i < len(s.lines) && left > 0; i++ {
		words := strings.Fields(s.lines[i])
		if len(words) == 0 {
			continue
		}
		// A value that starts on a line of its own, or within braces, need not be indented further.
		if n.Style == 0 && indentation(s.lines[i]) <= indentation(s.lines[first]) && !strings.Contains(n.Value, words[0][:strings.IndexAny(words[0]+",", ",]}")]) {
			return
		}
		s.add(i, strings.TrimSpace(s.lines[i]))
		left -= len(strings.Join(words, ""))
	}
}

// valueOf returns the text from where a scalar's value starts, and that line, counted from zero.
func (s *secretScan) valueOf(n *yamlv3.Node) (rest string, line int) {
	rest = s.text[n.Line-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	before := beforeValue.FindString(rest)
	return rest[len(before):], n.Line - 1 + breaksIn(before)
}

func breaksIn(text string) int { return len(yamlLine.FindAllString(text+".", -1)) - 1 }

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// hide replaces the longest secrets first, since one may hold another.
func hide(line string, secrets []string) string {
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return len(b) - len(a) }) {
		if len(secret) >= minSecretLength || !word.MatchString(secret) {
			line = strings.ReplaceAll(line, secret, "***")
		} else { // hiding it within other words would only spell it out
			line = regexp.MustCompile(`\b`+secret+`\b`).ReplaceAllLiteralString(line, "***")
		}
	}
	return line
}

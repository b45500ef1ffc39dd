package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// document is one YAML document or JSON value within a file.
type document struct {
	text      []byte
	firstLine int
	isJSON    bool
	// repeats are set by decode.
	repeats []Repeat

	// The syntax tree serves only to find lines, so it is built on demand.
	parse sync.Once
	root  *yamlv3.Node

	hash sync.Once
	sum  [sha256.Size]byte
}

func (d *document) tree() *yamlv3.Node {
	d.parse.Do(func() {
		var node yamlv3.Node
		if yamlv3.Unmarshal(d.text, &node) == nil && len(node.Content) == 1 {
			d.root = node.Content[0]
		}
	})
	return d.root
}

// split cuts a stream into documents where kubectl does, keeping line numbers,
// which its own splitter loses.
func split(text []byte) ([]*document, error) {
	if docs, ok := splitJSON(text); ok {
		return docs, nil
	}
	// A lone CR ends a line in YAML, though not for bytes.Lines.
	if bytes.Contains(text, []byte("\r")) {
		text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	}
	var docs []*document
	start, startLine, offset, number := 0, 1, 0, 0
	for line := range bytes.Lines(text) {
		number++
		if rest, ok := bytes.CutPrefix(line, []byte("---")); ok {
			if !isBlank(rest) {
				return nil, fmt.Errorf("line %d: only a comment may follow the document separator ---", number)
			}
			docs = append(docs, &document{text: text[start:offset], firstLine: startLine})
			start, startLine = offset+len(line), number+1
		}
		offset += len(line)
	}
	return append(docs, &document{text: text[start:], firstLine: startLine}), nil
}

// splitJSON cuts a stream of JSON values. Anything else that starts with a
// brace is YAML in flow style.
func splitJSON(text []byte) ([]*document, bool) {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, false
	}
	var docs []*document
	decoder := json.NewDecoder(bytes.NewReader(text))
	for start, line := int64(0), 1; ; {
		if err := decoder.Decode(&struct{}{}); err != nil {
			return docs, errors.Is(err, io.EOF)
		}
		doc := &document{text: text[start:decoder.InputOffset()], firstLine: line, isJSON: true}
		docs = append(docs, doc)
		start, line = decoder.InputOffset(), line+bytes.Count(doc.text, []byte("\n"))
	}
}

func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}

// contentLine is the document's first line that is neither blank nor a comment.
func (d *document) contentLine() int {
	number := d.firstLine
	for line := range bytes.Lines(d.text) {
		if !isBlank(line) {
			break
		}
		number++
	}
	return number
}

var directivesOnly = regexp.MustCompile(`\A(?:\s*(?:[#%].*)?\n)*\s*(?:#.*)?\z`)

// decode returns the document's content, or nil when it is empty.
func (d *document) decode() (any, error) {
	data, mayRepeat := d.text, false
	if !d.isJSON {
		if directivesOnly.Match(data) {
			return nil, nil
		}
		err := d.checkAliases()
		if err != nil {
			return nil, err
		}
		// The strict parser also refuses a key that overrides a merged one.
		if data, err = yaml.YAMLToJSONStrict(d.text); err != nil {
			if data, err = yaml.YAMLToJSON(d.text); err != nil {
				return nil, d.syntaxError(err)
			}
			mayRepeat = true
		}
		if d.hasTail() {
			return nil, fmt.Errorf("line %d: more text follows the end of this document; start each document with a line of ---, at the same indentation", d.contentLine())
		}
	}
	var content any
	repeated, err := kjson.UnmarshalStrict(data, &content, kjson.DisallowDuplicateFields)
	if err != nil {
		return nil, d.syntaxError(err)
	}
	if deeperThan(content, MaxDepth) {
		return nil, errTooDeep(d.contentLine())
	}
	if mayRepeat || len(repeated) > 0 {
		d.repeats = d.findRepeats()
	}
	return content, nil
}

// plainStart is a document that opens with a key in the first column.
var plainStart = regexp.MustCompile(`\A(?:[ \t]*(?:#.*)?\n)*[A-Za-z]`)

// hasTail reports whether the parser would stop early and drop the rest without
// a word. It parses again only where a document can end before its text does.
func (d *document) hasTail() bool {
	if plainStart.Match(d.text) && !slices.ContainsFunc([]string{"\n...", "\n%", "\u0085", "\u2028", "\u2029"}, func(mark string) bool {
		return bytes.Contains(d.text, []byte(mark))
	}) {
		return false
	}
	decoder := yamlv3.NewDecoder(bytes.NewReader(append(slices.Clip(d.text), "\n---\n"...)))
	var first, second yamlv3.Node
	if decoder.Decode(&first) != nil {
		return false
	}
	return decoder.Decode(&second) != nil || second.Content[0].Tag != "!!null"
}

var (
	errorLine = regexp.MustCompile(`^line (\d+): `)
	// These errors quote a value, which may be a secret.
	quotingError = regexp.MustCompile(`(?s)^(unknown anchor|invalid map key|unsupported map key|cannot decode).*`)
)

// syntaxError restates a parser's error with the line in the whole file.
func (d *document) syntaxError(err error) error {
	line, cause := d.contentLine(), strings.TrimPrefix(err.Error(), "yaml: ")
	if m := errorLine.FindStringSubmatch(cause); m != nil {
		within, _ := strconv.Atoi(m[1])
		line, cause = d.firstLine+within-1, cause[len(m[0]):]
	}
	if strings.Contains(cause, "exceeded max depth") {
		return errTooDeep(line)
	}
	cause = quotingError.ReplaceAllString(cause, "$1 in this document (quote any value that starts with *, ! or {{)")
	return fmt.Errorf("line %d: %s", line, cause)
}

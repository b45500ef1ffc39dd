package yamledit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// decodeText returns a file's text, and the way back to its encoding.
func decodeText(data []byte) (string, func(string) ([]byte, error), error) {
	e := unicode.UTF8
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		e = unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		e = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		e = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	encode := func(text string) ([]byte, error) { return e.NewEncoder().Bytes([]byte(text)) }
	text, err := e.NewDecoder().String(string(data))
	if err != nil {
		return "", nil, err
	}
	if again, err := encode(text); text != "" && (err != nil || !bytes.Equal(again, data)) {
		good, _, _ := strings.Cut(text, "\ufffd")
		return "", nil, fmt.Errorf("line %d: not valid UTF-8 or UTF-16, so an edit would damage it", strings.Count(good, "\n")+1)
	}
	return text, encode, nil
}

// document is one YAML document or JSON value within a file.
type document struct {
	text string
	// offset and line say where in the file the text starts.
	offset, line int
	isJSON       bool
	// eol is the file's line end.
	eol string
}

// split cuts a file into documents where kubectl does. There is at least one.
func split(text, name string) []document {
	eol := "\n"
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		eol = "\r\n"
	}
	if bare := strings.TrimSpace(text); bare == "" || bare == "{}" || bare == "[]" {
		return []document{{text: text, line: 1, isJSON: strings.HasSuffix(strings.ToLower(name), ".json"), eol: eol}}
	}
	if docs := splitJSON(text, eol); docs != nil {
		return docs
	}
	var docs []document
	doc, offset, number := document{line: 1, eol: eol}, 0, 1
	for line := range strings.Lines(text) {
		offset, number = offset+len(line), number+1
		if rest, ok := strings.CutPrefix(line, "---"); ok && isEmpty.MatchString(rest) && strings.HasSuffix(line, "\n") {
			doc.text = text[doc.offset : offset-len(line)]
			docs = append(docs, doc)
			doc = document{offset: offset, line: number, eol: eol}
		}
	}
	doc.text = text[doc.offset:]
	return append(docs, doc)
}

func splitJSON(text, eol string) []document {
	if first := strings.TrimSpace(text)[0]; first != '{' && first != '[' {
		return nil
	}
	var docs []document
	decoder := json.NewDecoder(strings.NewReader(text))
	for offset, line := 0, 1; ; {
		if err := decoder.Decode(new(json.RawMessage)); errors.Is(err, io.EOF) {
			return docs
		} else if err != nil {
			return nil
		}
		doc := document{text: text[offset:decoder.InputOffset()], offset: offset, line: line, isJSON: true, eol: eol}
		docs = append(docs, doc)
		offset, line = offset+len(doc.text), line+strings.Count(doc.text, "\n")
	}
}

var (
	isEmpty   = regexp.MustCompile(`\A(?:\s|#.*|(?m:^%.*))*\z`)
	errorLine = regexp.MustCompile(`^yaml: line (\d+): (.*)`)
)

// decode returns the document's content as kubectl and Helm read it.
func (d document) decode() (any, error) {
	if strings.TrimSpace(d.text) == "" {
		return nil, nil
	}
	var content any
	var err error
	data := []byte(d.text)
	if !d.isJSON {
		// The parser names no line for an error on the first.
		data, err = yaml.YAMLToJSON([]byte("\n" + d.text))
	}
	if err == nil {
		err = utiljson.Unmarshal(data, &content)
	}
	if err == nil {
		return content, nil
	}
	if m := errorLine.FindStringSubmatch(err.Error()); m != nil {
		line, _ := strconv.Atoi(m[1]) // the pattern takes only digits
		return nil, fmt.Errorf("line %d: %s", d.line+max(line-2, 0), m[2])
	}
	// The parser's other errors quote values, which may be secrets.
	return nil, fmt.Errorf("line %d: the document is not YAML that Kubernetes reads", d.line)
}

package limit

import (
	"errors"
	"slices"
	"strings"
)

// The functions that a guarded template calls.
const (
	// stepFunction is called in every loop body and named template, before any
	// other action.
	stepFunction = "podtailorStep"
	// showFunction is given the values that actions print.
	showFunction = "podtailorShow"
	// textFunction is given the text that Helm's tpl is about to run.
	textFunction = "podtailorText"
)

const space = " \t\r\n"

var (
	keywords = []string{"if", "else", "end", "range", "with", "define", "block", "template", "break", "continue"}
	// givesText are common functions whose result needs no weighing.
	givesText = []string{"include", "tpl", "quote", "indent", "nindent", "toYaml", "printf", "trimSuffix"}
)

// Guard returns a template that can be stopped even where it calls no function,
// and that prints no value without end. It needs the functions of Run. Its
// output and line numbers are the same, and it parses only if the text does.
//
// It only scans the text, since its engine takes no syntax tree, and parsing is
// most of what a large chart costs.
func Guard(text string) string {
	g := &guard{text: text}
	// opener is the first word of the action before.
	opener := ""
	for at := 0; ; {
		start := strings.Index(text[at:], "{{")
		if start < 0 {
			break
		}
		start += at
		code, trim := start+len("{{"), ""
		if rest := text[code:]; len(rest) > 1 && rest[0] == '-' && isSpace(rest[1]) {
			code, trim = code+len("- "), "- "
		}
		if strings.HasPrefix(text[code:], "/*") {
			at = g.after(code+len("/*"), "*/")
			continue
		}
		code = g.skipSpace(code)
		// A field may follow a keyword without a space.
		word, _, _ := strings.Cut(g.word(code), ".")
		// An empty definition must stay empty, or it would replace an earlier one.
		if opener == "range" || (opener == "define" || opener == "block") && word != "end" {
			g.insert(start, "{{"+trim+stepFunction+"}}")
		}
		end, last := g.action(code)
		if end == len(text) {
			return text // Its engine reports this.
		}
		if !slices.Contains(keywords, word) && !g.assigns(code) {
			g.show(last, end)
		}
		at, opener = end, word
	}
	if g.done == 0 {
		return text
	}
	g.insert(len(text), "")
	return g.out.String()
}

// unguarded takes the guards out of the code that an error quotes.
func unguarded(err error) error {
	if err == nil || !strings.Contains(err.Error(), "podtailor") {
		return err
	}
	return errors.New(strings.NewReplacer(
		"("+textFunction+" ", "", " | "+showFunction+")", "", " | "+showFunction, "",
		"{{"+stepFunction+"}}", "", "{{- "+stepFunction+"}}", "",
	).Replace(err.Error()))
}

// guard copies text to out, which it has done up to done.
type guard struct {
	text string
	out  strings.Builder
	done int
}

func (g *guard) insert(at int, text string) {
	if g.done == 0 {
		g.out.Grow(len(g.text) + len(g.text)/8)
	}
	at = max(at, g.done)
	g.out.WriteString(g.text[g.done:at])
	g.out.WriteString(text)
	g.done = at
}

// action guards each tpl in the code that starts at at. It returns where the code
// ends, and where its last command starts.
func (g *guard) action(at int) (end, last int) {
	// texts holds the depth of each first argument of tpl that is not at its end yet.
	var texts []int
	for depth, last := 0, at; at < len(g.text); {
		c, closes := g.text[at], g.closes(at)
		if n := len(texts); n > 0 && texts[n-1] == depth && (closes || isSpace(c) || c == '|' || c == ')') {
			g.insert(at, " | "+showFunction+")")
			texts = texts[:n-1]
		}
		word, next := g.word(at), at+1
		switch {
		case closes:
			return at, last
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '|' && depth == 0 && !g.closes(g.skipSpace(next)):
			last = g.skipSpace(next)
		case c == '`':
			next = g.after(next, "`")
		case c == '"' || c == '\'':
			next = g.afterQuote(next, c)
		case word == "tpl" && (len(texts) == 0 || texts[len(texts)-1] != depth):
			next = g.skipSpace(at + len(word))
			if next > at+len(word) && next < len(g.text) && !g.closes(next) && strings.IndexByte("|)", g.text[next]) < 0 {
				g.insert(next, "("+textFunction+" ")
				texts = append(texts, depth)
			}
		case word != "":
			next = at + len(word)
		}
		at = next
	}
	return len(g.text), 0
}

// show weighs what the command from start to end gives, unless that is text.
func (g *guard) show(start, end int) {
	// A pipeline may end in a bar with nothing after it.
	command := strings.TrimRight(g.text[start:end], space+"|")
	if command != "" && command[0] != '"' && command[0] != '`' && !slices.Contains(givesText, g.word(start)) {
		g.insert(start+len(command), " | "+showFunction)
	}
}

func (g *guard) assigns(at int) bool {
	word := g.word(at)
	rest := g.text[g.skipSpace(at+len(word)):]
	return strings.HasPrefix(word, "$") && (strings.HasPrefix(rest, ":=") || strings.HasPrefix(rest, "="))
}

func (g *guard) closes(at int) bool {
	return strings.HasPrefix(g.text[at:], "}}") || strings.HasPrefix(g.text[at:], "-}}") && isSpace(g.text[at-1])
}

// word is the name, variable, field or number at at, with the fields after it.
func (g *guard) word(at int) string {
	end := at
	for ; end < len(g.text); end++ {
		if c := g.text[end]; c < 0x80 && c != '_' && c != '.' && c != '$' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
	}
	return g.text[at:end]
}

func (g *guard) after(at int, closing string) int {
	_, rest, _ := strings.Cut(g.text[at:], closing)
	return len(g.text) - len(rest)
}

func (g *guard) afterQuote(at int, quote byte) int {
	for ; at < len(g.text) && g.text[at] != quote; at++ {
		if g.text[at] == '\\' {
			at++
		}
	}
	return min(at+1, len(g.text))
}

func (g *guard) skipSpace(at int) int {
	for at < len(g.text) && isSpace(g.text[at]) {
		at++
	}
	return at
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

package yamledit

import "strings"

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// skipSpace moves past white space and comments.
func skipSpace(text string, pos int) int {
	for pos < len(text) {
		switch {
		case text[pos] == '#':
			pos = lineEnd(text, pos)
		case isSpace(text[pos]):
			pos++
		default:
			return pos
		}
	}
	return pos
}

func lineStart(text string, pos int) int { return strings.LastIndexAny(text[:pos], "\r\n") + 1 }

// lineEnd is where the line's break starts.
func lineEnd(text string, pos int) int {
	if i := strings.IndexAny(text[pos:], "\r\n"); i >= 0 {
		return pos + i
	}
	return len(text)
}

func nextLine(text string, pos int) int {
	end := lineEnd(text, pos)
	if strings.HasPrefix(text[end:], "\r\n") {
		return end + 2
	}
	return min(end+1, len(text))
}

func column(text string, pos int) int { return pos - lineStart(text, pos) }

// margin is the white space that starts the line.
func margin(text string, pos int) string {
	rest := text[lineStart(text, pos):]
	return rest[:len(rest)-len(strings.TrimLeft(rest, " \t"))]
}

// startsLine and endsLine look no further than they must: JSON may be one line.
func startsLine(text string, pos int) bool {
	before := strings.TrimRight(text[:pos], " \t")
	return before == "" || isSpace(before[len(before)-1])
}

// endsLine reports whether at most a comment follows on the line.
func endsLine(text string, pos int) bool {
	rest := strings.TrimLeft(text[pos:], " \t")
	return rest == "" || rest[0] == '#' || isSpace(rest[0])
}

func spaces(n int) string { return strings.Repeat(" ", n) }

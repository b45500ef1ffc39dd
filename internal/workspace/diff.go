package workspace

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const contextLines = 3

// Diff returns the edits as a unified diff for git apply or patch -p1.
//
// It shows no value of a Secret, none under a key such as password or token,
// and none of secrets, which are further values to keep out, such as those of
// the Secrets that a chart renders. Context stops short of such a line. In the
// rare case that this keeps a tool from applying the diff, a comment says so.
func (f *Files) Diff(secrets ...string) string {
	var out strings.Builder
	for _, edit := range f.Edits() {
		old, err := f.Original(edit.Path)
		if err == nil && bytes.Equal(old, edit.Data) {
			continue
		}
		name := patchName(edit.Path)
		from := label("a/" + name)
		if err != nil {
			from = "/dev/null"
		}
		// What the file did not hold before is podtailor's own text.
		text := decoded(old)
		held := slices.DeleteFunc(slices.Clone(secrets), func(secret string) bool { return !strings.Contains(text, secret) })
		p := patch{before: newSide(text, held), after: newSide(decoded(edit.Data), held)}
		if !utf8.Valid(old) {
			p.note = "This file is not UTF-8, so its diff is only for reading."
		}
		hunks := p.hunks()
		if p.note != "" {
			fmt.Fprintf(&out, "# %s\n", p.note)
		}
		fmt.Fprintf(&out, "--- %s\n+++ %s\n%s", from, label("b/"+name), hunks)
	}
	return out.String()
}

// LineCounts says how many lines an edit adds and removes, and whether it makes its file.
func (f *Files) LineCounts(edit Edit) (added, removed int, isNew bool) {
	old, err := f.Original(edit.Path)
	for _, c := range ChangedLines(slices.Collect(strings.Lines(decoded(old))), slices.Collect(strings.Lines(decoded(edit.Data)))) {
		added, removed = added+c.ReplEnd-c.ReplStart, removed+c.End-c.Start
	}
	return added, removed, err != nil
}

// patchName is a file's path from the working directory, if it lies below it.
// Neither tool follows links, so they are resolved.
func patchName(path string) string {
	if path == Stdin {
		return path
	}
	if below, err := filepath.Rel(Real("."), Real(path)); err == nil && filepath.IsLocal(below) {
		path = below
	}
	return strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path)), "/")
}

func label(name string) string {
	switch {
	case strings.ContainsFunc(name, func(r rune) bool { return r == '"' || unicode.IsControl(r) }):
		return strconv.Quote(name)
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}

// side is a file before or after its edit.
type side struct {
	lines []string
	// secrets has the texts to hide on each line that has any.
	secrets map[int][]string
}

func decoded(data []byte) string {
	if !utf8.Valid(data) {
		data, _, _ = transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), data) // it replaces what is invalid
	}
	return string(data)
}

func newSide(text string, secrets []string) side {
	lines := slices.Collect(strings.Lines(text))
	return side{lines, secretsByLine(lines, secrets)}
}

// clearRun counts the lines without a secret from one on, up to limit.
func (s side) clearRun(from, step, limit int) int {
	n := 0
	for i := from; n < limit && i >= 0 && i < len(s.lines) && s.secrets[i] == nil; i += step {
		n++
	}
	return n
}

// patch is the diff of one file.
type patch struct {
	before, after side
	note          string
}

// ChangedLines lists the stretches of before that after replaces.
func ChangedLines(before, after []string) []lcs.Diff {
	var changes []lcs.Diff
	for _, c := range lcs.DiffLines(before, after) {
		// The library gives up on the middle after a hundred differences.
		const worthAnotherLook = 8
		old, fresh := before[c.Start:c.End], after[c.ReplStart:c.ReplEnd]
		if min(len(old), len(fresh)) < worthAnotherLook || len(old)+len(fresh) == len(before)+len(after) {
			changes = append(changes, c)
			continue
		}
		for _, inner := range ChangedLines(old, fresh) {
			changes = append(changes, lcs.Diff{
				Start: c.Start + inner.Start, End: c.Start + inner.End,
				ReplStart: c.ReplStart + inner.ReplStart, ReplEnd: c.ReplStart + inner.ReplEnd,
			})
		}
	}
	return changes
}

func (p *patch) hunks() string {
	changes := ChangedLines(p.before.lines, p.after.lines)
	var out strings.Builder
	for shown := 0; len(changes) > 0; {
		n := 1
		for ; n < len(changes); n++ {
			gap := changes[n].Start - changes[n-1].End
			if gap > 2*contextLines || p.before.clearRun(changes[n-1].End, 1, gap) < gap {
				break
			}
		}
		shown = p.hunk(&out, changes[:n], shown)
		changes = changes[n:]
	}
	return out.String()
}

// hunk writes changes that lie close together. It returns how many of the old
// lines have been shown or passed by then.
func (p *patch) hunk(out *strings.Builder, changes []lcs.Diff, shown int) int {
	first, last := changes[0], changes[len(changes)-1]
	lead := p.before.clearRun(first.Start-1, -1, min(contextLines, first.Start-shown))
	trail := p.before.clearRun(last.End, 1, contextLines)
	// Both tools take a hunk with less context below for the end of the file,
	// and one with less above on the first line for its start.
	if last.End+trail < len(p.before.lines) {
		lead = min(lead, trail)
		if trail == 0 {
			p.note = cmp.Or(p.note, "Context that holds a secret is left out: apply this with patch -p1 or git apply --unidiff-zero.")
		}
	}
	fmt.Fprintf(out, "@@ -%s +%s @@\n", span(first.Start-lead, last.End+trail), span(first.ReplStart-lead, last.ReplEnd+trail))
	at := first.Start - lead
	for _, c := range changes {
		p.write(out, " ", p.before, at, c.Start)
		p.write(out, "-", p.before, c.Start, c.End)
		p.write(out, "+", p.after, c.ReplStart, c.ReplEnd)
		at = c.End
	}
	p.write(out, " ", p.before, at, at+trail)
	return at + trail
}

func span(from, to int) string {
	if from == to {
		return fmt.Sprintf("%d,0", from)
	}
	return fmt.Sprintf("%d,%d", from+1, to-from)
}

func (p *patch) write(out *strings.Builder, sign string, s side, from, to int) {
	for i := from; i < to; i++ {
		line := s.lines[i]
		if secrets := s.secrets[i]; secrets != nil {
			line = hide(line, secrets)
			p.note = "A changed line holds a secret, which is hidden, so this diff is only for reading."
		}
		out.WriteString(sign + line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

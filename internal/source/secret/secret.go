// Package secret keeps the values of Secrets out of what podtailor prints and
// writes. A value is known by its text, so it is found wherever a template, a
// policy or a parser has quoted it.
package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Mask stands for a secret in a report.
const Mask = "(secret)"

const (
	// minLength keeps a short value from blanking out parts of sentences.
	minLength = 4
	// minDistinct is the length from which a value is hidden inside longer words too.
	minDistinct = 8
)

// ordinary are Kubernetes' own words, which a Secret full of chart values holds too.
var ordinary = strings.Fields(`limits requests resources memory true false null default Exists Equal In NotIn DoesNotExist
	NoSchedule PreferNoSchedule NoExecute Always IfNotPresent Never RuntimeDefault ALL TCP UDP`)

// Set is some secret texts. The zero value holds none.
type Set struct {
	texts []string
	// spellings are the forms in which a message may quote the texts, the longest first.
	spellings []string
	// strip takes all spellings out, which tells quickly whether a text has any.
	strip *strings.Replacer
	// held, when set, lists the only plain words that count.
	held func() []string
}

// NewSet returns the set of some texts.
func NewSet(texts []string) Set {
	var s Set
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" && !slices.Contains(ordinary, text) {
			s.texts = append(s.texts, text)
		}
	}
	s.texts = slices.Compact(slices.Sorted(slices.Values(s.texts)))
	for _, text := range s.texts {
		s.spellings = append(s.spellings, spellings(text)...)
	}
	slices.SortFunc(s.spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s.spellings = slices.Compact(s.spellings)
	var pairs []string
	for _, spelling := range s.spellings {
		pairs = append(pairs, spelling, "")
	}
	s.strip = strings.NewReplacer(pairs...)
	return s
}

func spellings(text string) []string {
	if len(text) < minLength {
		return nil
	}
	quoted := strconv.Quote(text)
	asJSON, _ := json.Marshal(text) // any text can be encoded
	all := []string{text, quoted[1 : len(quoted)-1], string(asJSON[1 : len(asJSON)-1]), url.QueryEscape(text), base64.StdEncoding.EncodeToString([]byte(text))}
	for line := range strings.Lines(text) {
		// A short line of a file, such as "limits:", is as likely to be anyone's.
		if line = strings.TrimSpace(line); len(line) >= minDistinct && !strings.HasSuffix(line, ":") {
			all = append(all, line)
		}
	}
	return all
}

// Empty reports whether there is nothing to hide.
func (s Set) Empty() bool { return len(s.texts) == 0 }

// Spellings lists the texts that Hide looks for.
func (s Set) Spellings() []string { return s.spellings }

// Hide returns a text with Mask in place of each secret.
func (s Set) Hide(text string) string {
	if s.Empty() || s.strip.Replace(text) == text {
		return text
	}
	for _, spelling := range s.spellings {
		if s.held != nil && isWord(spelling) && !slices.Contains(s.held(), spelling) {
			continue
		}
		var out strings.Builder
		for i := index(text, spelling); i >= 0; i = index(text, spelling) {
			out.WriteString(text[:i] + Mask)
			text = text[i+len(spelling):]
		}
		text = out.String() + text
	}
	return text
}

// index finds a secret in a text. A short word counts only as a whole word.
func index(text, secret string) int {
	if len(secret) >= minDistinct || len(secret) >= minLength && !isWord(secret) {
		return strings.Index(text, secret)
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; ; {
		i := strings.Index(text[from:], secret)
		if i < 0 {
			return -1
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+i])
		after, _ := utf8.DecodeRuneInString(text[from+i+len(secret):])
		if !inWord(before) && !inWord(after) && !strings.HasPrefix(text[max(from+i-1, 0):], Mask) {
			return from + i
		}
		from += i + 1
	}
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// In lists the secrets that a decoded value holds.
func (s Set) In(value any) []string {
	if s.Empty() {
		return nil
	}
	var found []string
	for _, text := range Texts(value) {
		if _, whole := slices.BinarySearch(s.texts, text); whole {
			found = append(found, text)
		} else if s.strip.Replace(text) != text {
			found = append(found, slices.DeleteFunc(slices.Clone(s.spellings), func(spelling string) bool { return index(text, spelling) < 0 })...)
		}
	}
	return found
}

// For returns the secrets to hide in what is said of some objects. A plain word
// that they do not hold is there by chance.
func (s Set) For(objects func() []any) Set {
	narrowed := s
	narrowed.held = sync.OnceValue(func() []string { return s.In(objects()) })
	return narrowed
}

var alphanumeric = regexp.MustCompile(`[\pL\pN]+`)

// Copied reports whether a file holds one of some secrets more often after an
// edit than before. It counts the longest word of each, which no quoting changes.
func Copied(secrets []string, before, after []byte) bool {
	return slices.ContainsFunc(secrets, func(text string) bool {
		if words := alphanumeric.FindAllString(text, -1); len(words) > 0 {
			text = slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
		}
		// A file in UTF-16 has a zero beside each letter.
		count := func(data []byte) int { return strings.Count(strings.ReplaceAll(string(data), "\x00", ""), text) }
		return count(after) > count(before)
	})
}

// Texts lists every text within a decoded value, and each number that is too long
// for a count or a port.
func Texts(value any) []string {
	const longNumber = 100_000
	var texts []string
	switch value := value.(type) {
	case string:
		return []string{value}
	case int64:
		return Texts(float64(value))
	case float64:
		if value >= longNumber {
			return []string{strconv.FormatFloat(value, 'f', -1, 64), fmt.Sprint(value)}
		}
	case []any:
		for _, element := range value {
			texts = append(texts, Texts(element)...)
		}
	case map[string]any:
		for _, child := range value {
			texts = append(texts, Texts(child)...)
		}
	}
	return texts
}

// Conceal returns the error with Mask in place of each of the secrets.
func Conceal(err error, secrets []string) error {
	if err == nil {
		return nil
	}
	return concealed{err, NewSet(secrets).Hide(err.Error())}
}

type concealed struct {
	cause error
	text  string
}

func (c concealed) Error() string { return c.text }
func (c concealed) Unwrap() error { return c.cause }

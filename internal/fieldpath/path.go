// Package fieldpath names a place inside a decoded YAML or JSON document, in
// the spelling that users see:
//
//	spec.containers[app].resources     a list element by its name
//	spec.tolerations[0].key            a list element by its position
//	metadata.annotations["a.dev/b"]    a key that holds punctuation
package fieldpath

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Kind says how a step descends.
type Kind int

// The kinds of step.
const (
	ByKey Kind = iota
	ByIndex
	ByName
)

// Step is one descent into a map or a list.
type Step struct {
	Kind Kind
	// Key is the map key, or the list element's name.
	Key   string
	Index int
}

// Path leads from a document's root to one value. Its methods never change the
// receiver, so paths can share a prefix.
type Path []Step

// Keys is the path through the given map keys.
func Keys(keys ...string) Path { return Path(nil).Key(keys...) }

// Key descends through map keys.
func (p Path) Key(keys ...string) Path {
	out := append(make(Path, 0, len(p)+len(keys)), p...)
	for _, key := range keys {
		out = append(out, Step{Key: key})
	}
	return out
}

// Index descends to a list element by position.
func (p Path) Index(i int) Path { return p.Join(Path{{Kind: ByIndex, Index: i}}) }

// Named descends to the list element whose "name" field is name.
func (p Path) Named(name string) Path { return p.Join(Path{{Kind: ByName, Key: name}}) }

// Join descends by a further path.
func (p Path) Join(rest Path) Path { return slices.Concat(p, rest) }

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

var (
	plainKey  = regexp.MustCompile(`^[\w$/-]+$`)
	plainName = regexp.MustCompile(`^[\w.*/-]*[A-Za-z_.*/-][\w.*/-]*$`)
	nextStep  = regexp.MustCompile(`^(?:\.([^.\[\]]+)|\[(\d{1,9})\]|\[(name=)?("(?:[^"\\]|\\.)*")\]|\[([^\]"]+)\])`)
)

// String spells the path so that Parse reads it back.
func (p Path) String() string {
	var b strings.Builder
	for _, s := range p {
		switch {
		case s.Kind == ByIndex:
			fmt.Fprintf(&b, "[%d]", s.Index)
		case s.Kind == ByName && plainName.MatchString(s.Key):
			fmt.Fprintf(&b, "[%s]", s.Key)
		case s.Kind == ByName:
			fmt.Fprintf(&b, "[name=%q]", s.Key)
		case plainKey.MatchString(s.Key):
			b.WriteString("." + s.Key)
		default:
			fmt.Fprintf(&b, "[%q]", s.Key)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// Parse reads a path as String spells it. The empty text is the root.
func Parse(text string) (Path, error) {
	var p Path
	rest := text
	if rest != "" && rest[0] != '[' {
		rest = "." + rest
	}
	for rest != "" {
		m := nextStep.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf("path %q: cannot read %q", text, rest)
		}
		var step Step
		var err error
		switch {
		case m[1] != "":
			step.Key = m[1]
		case m[2] != "":
			step.Kind = ByIndex
			step.Index, err = strconv.Atoi(m[2])
		case m[4] != "":
			if m[3] != "" {
				step.Kind = ByName
			}
			step.Key, err = strconv.Unquote(m[4])
		default:
			step = Step{Kind: ByName, Key: m[5]}
		}
		if err != nil {
			return nil, fmt.Errorf("path %q: cannot read %q: %w", text, m[0], err)
		}
		p, rest = append(p, step), rest[len(m[0]):]
	}
	return p, nil
}

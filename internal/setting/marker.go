package setting

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
)

// Markers are numbers, so that they pass for quantities. None ends in 0, which
// a template that shortens quantities would cut.
const firstMarker = 791_900_001

// maxCandidates is what one render has numbers for, at four markers each.
const maxCandidates = 2500

var (
	markerNumber = regexp.MustCompile(`7919\d{4}1`)
	unit         = regexp.MustCompile(`^[\d.]+([A-Za-z]{0,2})$`)
)

// marker is one recognisable value, written into a candidate.
type marker struct {
	candidate
	write
	// token is the text to look for in the output.
	token string
}

// markers hands out the markers of one experiment.
type markers struct {
	values *values
	// byNumber finds a marker by the number in its token.
	byNumber map[string]*marker
	taken    claims
	all      []*marker
}

func (m *markers) mark(c candidate) {
	switch c.shape {
	case someResources:
		for _, half := range []string{"requests", "limits"} {
			m.markQuantities(c, c.path.Key(half))
		}
	case someQuantities:
		m.markQuantities(c, c.path)
	case aScalar:
		m.markScalar(c, c.path)
	case aMap:
		token := "podtailor" + m.next()
		if text, _ := m.values.at(c.path).(string); c.asText && len(source.ListAbove(c.path)) < len(c.path) {
			// A list is restated whole, so no text within one is ever decoded.
			m.add(c, c.path, text+"\n"+token+": "+token+"\n", token)
		} else {
			m.add(c, c.path.Key(token), token, token)
		}
	case aList, aWordList:
		list, _ := m.values.at(c.path).([]any)
		token := "podtailor" + m.next()
		var element any = map[string]any{"name": token, "key": token}
		if c.shape == aWordList || slices.ContainsFunc(list, func(e any) bool { return !isStructured(e) }) {
			element = token
		}
		m.add(c, c.path.Index(len(list)), element, token)
	}
}

func (m *markers) markQuantities(c candidate, at fieldpath.Path) {
	m.markScalar(c, at.Key("cpu"))
	m.markScalar(c, at.Key("memory"))
}

// markScalar keeps the type and the unit of the value, since templates compute
// with both.
func (m *markers) markScalar(c candidate, at fieldpath.Path) {
	number := m.next()
	switch current := m.values.at(at).(type) {
	case float64, int64:
		value, _ := strconv.ParseInt(number, 10, 64)
		m.add(c, at, value, number)
	case map[string]any, []any:
	default:
		text, _ := current.(string)
		token := number + "Mi"
		if found := unit.FindStringSubmatch(text); found != nil {
			token = number + found[1]
		} else if strings.Contains(strings.ToLower(at[len(at)-1].Key), "cpu") {
			token = number + "m"
		}
		m.add(c, at, token, token)
	}
}

func (m *markers) next() string { return strconv.Itoa(firstMarker + 10*len(m.all)) }

func (m *markers) add(c candidate, at fieldpath.Path, value any, token string) {
	if !m.taken.claim(at) {
		return
	}
	added := &marker{candidate: c, write: write{path: at, value: value}, token: token}
	if c.asText {
		added.text = c.path
	}
	m.byNumber[m.next()] = added
	m.all = append(m.all, added)
}

// claims is a tree of paths. Where one ends, the map is nil.
type claims map[fieldpath.Step]claims

// claim takes a path, unless one at, above or below it is taken.
func (c claims) claim(path fieldpath.Path) bool {
	below, isTaken := c[path[0]]
	switch {
	case isTaken && (below == nil || len(path) == 1):
		return false
	case len(path) == 1:
		c[path[0]] = nil
		return true
	case !isTaken:
		c[path[0]] = claims{}
	}
	return c[path[0]].claim(path[1:])
}

// landing is a marker in the output.
type landing struct {
	*marker
	at fieldpath.Path
	// isKey says that the marker is the last key of at. Otherwise it is in the
	// scalar there, between before and after.
	isKey         bool
	before, after string
}

// landings finds the markers in rendered content, and in the YAML that its
// strings hold.
func (m *markers) landings(root fieldpath.Path, content any) []landing {
	var found []landing
	fieldpath.Walk(nil, content, func(at fieldpath.Path, value any) {
		here := func() fieldpath.Path { return root.Join(byName(content, at)) }
		if len(at) > 0 {
			if mk := m.byNumber[strings.TrimPrefix(at[len(at)-1].Key, "podtailor")]; mk != nil {
				found = append(found, landing{marker: mk, at: here(), isKey: true})
				return
			}
		}
		text, _ := value.(string)
		if number, ok := value.(int64); ok {
			text = strconv.FormatInt(number, 10)
		}
		if !strings.Contains(text, "7919") {
			return
		}
		if t := decodeAnyLength(text); t != nil {
			found = append(found, m.landings(here(), t.content)...)
			return
		}
		for _, number := range markerNumber.FindAllString(text, -1) {
			if mk := m.byNumber[number]; mk != nil {
				if before, after, ok := strings.Cut(text, mk.token); ok {
					found = append(found, landing{marker: mk, at: here(), before: before, after: after})
				}
			}
		}
	})
	return found
}

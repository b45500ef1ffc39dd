package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// notes writes what was left out or taken on trust, with up to most assumptions.
func (p *page) notes(r *result.Result, most int) {
	p.gap()
	if kinds := notPredicted(r); kinds != "" {
		p.line(p.paint(yellow, "not predicted"), " ", p.paint(plain, kinds))
	}
	if n := len(r.SkippedRules); n > 0 && r.Since == nil {
		p.line(p.paint(faint, fmt.Sprintf("skipped %s with no rule: %s", plural(n, "file"), some(r.SkippedRules))))
	}
	for _, text := range firstFew(assumptions(r), most, "note") {
		p.line(p.paint(faint, "note: "+text))
	}
}

// news leaves out the texts that an earlier commit has too.
func news(r *result.Result, texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return r.Since != nil && r.Since.Known[text] })
}

// notPredicted completes a line that starts "not predicted", or is empty.
func notPredicted(r *result.Result) string {
	var kinds []string
	objects := map[string]int64{}
	for _, ref := range r.NotPredicted {
		if r.Since != nil && r.Since.Known[ref.String()] {
			continue
		}
		group, _, _ := strings.Cut(ref.APIVersion, "/")
		kind := ref.Kind + "." + group
		if objects[kind]++; objects[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) == 0 {
		return ""
	}
	for i, kind := range kinds {
		kinds[i] += count(result.Exactly(objects[kind]))
	}
	return strings.Join(kinds, ", ") + ": unknown kinds that may make pods"
}

func notPredictedNote(r *result.Result) string {
	if kinds := notPredicted(r); kinds != "" {
		return "not predicted " + kinds
	}
	return ""
}

// caveats are what a format without notes must still say, lest a result with no
// finding read as a pass.
func caveats(r *result.Result) []string {
	return nonEmpty(append([]string{notPredictedNote(r)}, news(r, r.Assumptions)...))
}

var firstName = regexp.MustCompile(`^([^"]*)("[^"]*")(.*)$`)

// assumptions lists those of the run and of all pods. Of several that differ
// only in a quoted name, the first is spelled out.
func assumptions(r *result.Result) []string {
	all := slices.Clone(r.Assumptions)
	for _, pod := range r.Pods {
		all = append(all, pod.Assumptions...)
	}
	var texts []string
	first, others := map[[2]string]int{}, map[int][]string{}
	for _, text := range news(r, result.Distinct(all)) {
		if m := firstName.FindStringSubmatch(text); m != nil {
			around := [2]string{m[1], m[3]}
			if i, said := first[around]; said {
				others[i] = append(others[i], m[2])
				continue
			}
			first[around] = len(texts)
		}
		texts = append(texts, text)
	}
	for i, names := range others {
		texts[i] += "; likewise " + some(names)
	}
	return texts
}

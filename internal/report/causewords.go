package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

var ruleKinds = map[result.Stage]string{
	result.StageVAP: "ValidatingAdmissionPolicy", result.StageMAP: "MutatingAdmissionPolicy", result.StageGatekeeper: "Gatekeeper",
	result.StageKyverno: "Kyverno", result.StagePodSecurity: "Pod Security", result.StageQuota: "ResourceQuota", result.StageLimitRange: "LimitRange",
}

// title names the rule with its kind, else the stage.
func (c cause) title() string {
	kind := cmp.Or(ruleKinds[c[0].Stage], string(c[0].Stage))
	if c[0].Rule == "" {
		return kind
	}
	return c[0].Rule + " (" + kind + ")"
}

// scope says how far the cause reaches: "287 pods in 61 apps, cluster production".
func (c cause) scope() string {
	var apps, clusters, nouns []string
	pods, others := map[*result.Pod]bool{}, 0
	for _, e := range c {
		app, cluster := e.appAndCluster()
		apps, clusters = append(apps, app), append(clusters, cluster)
		if e.pod != nil {
			pods[e.pod], nouns = true, append(nouns, "pod")
		} else {
			others, nouns = others+1, append(nouns, cmp.Or(e.Object.Kind, "finding"))
		}
	}
	noun := nouns[0]
	if len(result.Distinct(nouns)) > 1 {
		noun = "object"
	}
	text := plural(len(pods)+others, noun)
	if in := namedOrCounted(apps, "app"); in != "" {
		text += " in " + in
	}
	if in := namedOrCounted(clusters, "cluster"); in != "" {
		text += ", " + in
	}
	return text
}

// namedOrCounted gives "app web" or "61 apps".
func namedOrCounted(names []string, noun string) string {
	switch names = nonEmpty(names); len(names) {
	case 0:
		return ""
	case 1:
		return noun + " " + names[0]
	}
	return plural(len(names), noun)
}

// nonEmpty gives each text that is not empty once.
func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(result.Distinct(texts), func(text string) bool { return text == "" })
}

// messages gives an example of each of the commonest complaints, with its hint.
func (c cause) messages(most int) []string {
	var texts []string
	kinds := largestFirst(result.GroupBy(c, entry.complaint))
	for _, kind := range kinds[:min(len(kinds), most)] {
		e, message := kind[0], kind[0].Message
		switch {
		case e.Stage.IsPolicy() && len(e.Violations) == 1:
			message = cmp.Or(e.Violations[0].Detail, message)
		case e.pod == nil && len(e.Violations) == 0 && kind[len(kind)-1].Message != message:
			message = e.unnamed()
		}
		texts = append(texts, oneLine(message), oneLine(e.Hint))
		texts = append(texts, whyItStands(e.Finding)...)
	}
	if len(kinds) > most {
		texts = append(texts, "and "+plural(len(kinds)-most, "other message"))
	}
	return nonEmpty(texts)
}

// examples names the first subjects, and before all others those stuck in a cluster.
func (c cause) examples() string {
	var stuck, others []string
	for _, e := range c {
		switch name := subject(e.pod, e.Finding); {
		case e.pod != nil && e.pod.Observed.Stuck():
			stuck = append(stuck, name+" (stuck)")
		case e.Namespace != "":
			others = append(others, e.Namespace+"/"+name)
		default:
			others = append(others, name)
		}
	}
	return some(result.Distinct(append(stuck, others...)))
}

// cures lists where the user changes what is refused, the most used place first.
func (c cause) cures() []string {
	var all []result.Source
	for _, e := range c {
		all = append(all, e.cures()...)
	}
	var texts []string
	for _, same := range largestFirst(result.GroupBy(all, func(s result.Source) result.Source { return s })) {
		s := same[0]
		text := strings.TrimSpace(s.Path + "   " + cmp.Or(s.Origin.String(), s.By))
		switch {
		case len(same) > 1 && s.From == result.FromChartDefault:
			text += fmt.Sprintf(", the default for %d pods", len(same))
		case len(same) > 1:
			text += fmt.Sprintf(", for %d pods", len(same))
		}
		texts = append(texts, text)
	}
	return texts
}

// cures are the refused values where those are known, else the settings of the
// blamed containers.
func (e entry) cures() []result.Source {
	sources := slices.Clone(e.Sources)
	if e.pod != nil && len(sources) == 0 {
		for _, c := range e.pod.Blamed(e.Finding) {
			if c.Setting != nil && c.Setting.Path != "" {
				sources = append(sources, result.Source{Path: c.Setting.Path, Origin: result.Origin{File: c.Setting.File}})
			}
		}
	}
	for _, s := range e.Settings {
		if s.Setting.Path != "" {
			sources = append(sources, result.Source{Path: s.Setting.Path, Origin: result.Origin{File: s.Setting.File}})
		}
	}
	return result.Distinct(sources)
}

// places lists the user's lines that the findings are about.
func (c cause) places() []string {
	var texts []string
	for _, e := range c {
		texts = append(texts, where(cmp.Or(e.At, e.Origin)))
	}
	return nonEmpty(texts)
}

// firstFew keeps the first texts, and counts the rest in one more.
func firstFew(texts []string, most int, noun string) []string {
	if len(texts) <= most {
		return texts
	}
	return append(texts[:most:most], "and "+plural(len(texts)-most, "more "+noun))
}

// oneLine joins a text's lines, and cuts it where it stops being a summary.
func oneLine(text string) string {
	const longest = 500
	runes := []rune(strings.Join(strings.Fields(strings.ReplaceAll(text, "\nhint: ", "; hint: ")), " "))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}

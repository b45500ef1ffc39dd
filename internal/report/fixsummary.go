package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// fixGroup is the fixes that go to one file for one cause.
type fixGroup []result.Fix

// fixesIn groups the fixes that edit a file by their causes, the largest first.
func fixesIn(r *result.Result) map[string][]fixGroup {
	type key struct{ file, cause string }
	byKey := map[key]fixGroup{}
	var keys []key
	for _, fix := range r.Fixes {
		for _, file := range append([]string{fix.File}, fix.OtherFiles...) {
			k := key{file, fixGroup{fix}.cause()}
			if byKey[k] == nil {
				keys = append(keys, k)
			}
			byKey[k] = append(byKey[k], fix)
		}
	}
	slices.SortStableFunc(keys, func(a, b key) int { return len(byKey[b]) - len(byKey[a]) })
	byFile := map[string][]fixGroup{}
	for _, k := range keys {
		byFile[k.file] = append(byFile[k.file], byKey[k])
	}
	return byFile
}

func (g fixGroup) cause() string {
	return cmp.Or(strings.Join(g[0].Causes, ", "), "asked for")
}

// scope counts what the fixes are for, and names their routes.
func (g fixGroup) scope() string {
	var routes []string
	subjects, apps, noun := map[result.Subject]bool{}, map[[2]string]bool{}, "pod"
	for _, fix := range g {
		subjects[fix.Subject], apps[[2]string{fix.App, fix.Cluster}], routes = true, true, append(routes, string(fix.Route))
		if fix.Pod == "" {
			noun = "object"
		}
	}
	text := plural(len(subjects), noun)
	if len(apps) > 1 {
		text += " in " + plural(len(apps), "app")
	}
	return text + ", by " + strings.Join(result.Distinct(routes), " and ")
}

func (g fixGroup) examples() string {
	var names []string
	for _, fix := range g {
		names = append(names, subjectName(fix.Subject))
	}
	return some(result.Distinct(names))
}

// edits words each kind of edit once, with the values that it writes.
func (g fixGroup) edits() []string {
	var kinds []result.Edit
	values := map[result.Edit][]string{}
	for _, fix := range g {
		for _, edit := range fix.Edits {
			kind := result.Edit{Field: edit.Field, Source: edit.Source}
			if values[kind] == nil {
				kinds = append(kinds, kind)
			}
			values[kind] = append(values[kind], oneLine(cmp.Or(edit.To, "removed")))
		}
	}
	var lines []string
	for _, kind := range kinds {
		lines = append(lines, fmt.Sprintf("%s: %s   (%s)", kind.Field, some(result.Distinct(values[kind])), kind.Source))
	}
	return lines
}

// fixNotes lists what a reviewer must not miss. Which other apps change is always
// said; of the notes, the commonest are.
func fixNotes(r *result.Result, most int) []string {
	var others, notes []string
	subjects := map[string][]string{}
	for _, fix := range r.Fixes {
		if len(fix.AlsoChanges) > 0 {
			others = append(others, alsoChanges(fix))
		}
		for _, note := range fix.Notes {
			if subjects[note] == nil {
				notes = append(notes, note)
			}
			subjects[note] = append(subjects[note], subjectName(fix.Subject))
		}
	}
	slices.SortStableFunc(notes, func(a, b string) int { return len(subjects[b]) - len(subjects[a]) })
	for i, note := range notes {
		notes[i] = oneLine(note) + "   (" + some(result.Distinct(subjects[note])) + ")"
	}
	return append(result.Distinct(others), firstFew(notes, most, "note")...)
}

func alsoChanges(fix result.Fix) string {
	return fmt.Sprintf("others read %s too, so this also changes %s", fix.File, strings.Join(fix.AlsoChanges, ", "))
}

func subjectName(s result.Subject) string {
	switch {
	case s.Pod != "":
		return s.Pod
	case s.Object.Kind != "":
		return s.Object.String()
	case s.App != "":
		return "app " + s.App
	}
	return "the release"
}

func lineCounts(file result.EditedFile) string {
	text := fmt.Sprintf("+%d −%d", file.Added, file.Removed)
	if file.New {
		text += ", a new file"
	}
	return text
}

// fixSummary writes the fixes by file and cause.
func (p *page) fixSummary(r *result.Result, all bool) {
	byFile, most := fixesIn(r), limit(all, mostPods)
	for _, file := range r.Files[:min(len(r.Files), most)] {
		p.gap()
		p.line(p.paint(bold, file.File), "   ", p.paint(faint, lineCounts(file)))
		for _, g := range byFile[file.File] {
			p.row(green, "for", plain, g.cause()+"   "+g.scope())
			p.row(plain, "", plain, strings.Join(firstFew(g.edits(), limit(all, mostRows), "edit"), "\n"))
			p.row(faint, "such as", faint, g.examples())
		}
	}
	if p.gap(); len(r.Files) > most {
		p.line(p.paint(plain, "and "+plural(len(r.Files)-most, "more file")))
	}
}

// unfixedGroup is what stands for the same reasons.
type unfixedGroup []result.Unfixed

// unfixedGroups takes reasons that differ only in their subjects' names for the same.
func unfixedGroups(r *result.Result) []unfixedGroup {
	var groups []unfixedGroup
	position := map[string]int{}
	for _, u := range r.Unfixed {
		key := strings.Join(u.Reasons, "\n") + u.WayOut
		for _, name := range []string{u.Object.Name, u.App, u.Container} {
			if name != "" {
				key = strings.ReplaceAll(key, name, "")
			}
		}
		if _, known := position[key]; !known {
			position[key], groups = len(groups), append(groups, nil)
		}
		groups[position[key]] = append(groups[position[key]], u)
	}
	slices.SortStableFunc(groups, func(a, b unfixedGroup) int { return len(b) - len(a) })
	return groups
}

func (g unfixedGroup) subjects() string {
	var names []string
	for _, u := range g {
		names = append(names, subjectName(u.Subject))
	}
	return some(result.Distinct(names))
}

// unfixedSummary writes the largest groups of what is not fixed.
func (p *page) unfixedSummary(r *result.Result) {
	groups := unfixedGroups(r)
	for _, g := range groups[:min(len(groups), mostRows)] {
		p.gap()
		p.line(p.paint(red, "✗ not fixed:"), " ", p.paint(bold, g.subjects()))
		p.row(red, "because", plain, strings.Join(g[0].Reasons, "\n"))
		p.row(green, "way out", plain, g[0].WayOut)
	}
	if len(groups) > mostRows {
		p.gap()
		p.line(p.paint(plain, "Not fixed for "+plural(len(groups)-mostRows, "more reason")+"; --all lists everything."))
	}
}

package repair

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/workspace"
)

var (
	typeFault = regexp.MustCompile(` where (.+?) is needed`)
	// schemaFault is the same in the words of a CRD's schema.
	schemaFault = regexp.MustCompile(`^(\S+): Invalid value: .* in body must be of type (\w+)`)
)

// mistypedValue gives a chart value the type that its place needs.
func mistypedValue(files *workspace.Files, run *check.Run, f result.Finding) (Repair, bool) {
	path, err := fieldpath.Parse(f.Path)
	if err != nil || f.Severity != result.Error {
		return Repair{}, false
	}
	for _, app := range run.Apps {
		if app.Name != f.App || app.Cluster != f.Cluster || app.Release == nil {
			continue
		}
		ref, found := app.Release.Where(path)
		dropped := slices.IndexFunc(app.Release.Dropped, func(d helm.Dropped) bool { return slices.Equal(d.Path, path) })
		if dropped >= 0 {
			ref, found = app.Release.Dropped[dropped].ValueRef, true
		}
		effective, err := app.Release.Effective()
		if !found || ref.Origin != f.Origin || err != nil {
			continue
		}
		needed := ""
		if m := typeFault.FindStringSubmatch(f.Message); m != nil {
			needed = m[1]
		}
		meant, was := convert(ref.Meant, needed, ""), text
		switch value, _ := path.Get(effective); {
		case meant != nil:
		case dropped < 0:
			meant, was = convert(value, needed, lineAt(files, ref.Origin)), manifest.Describe(value)
		case ref.Flag != "" && needed != aList && needed != aMap:
			// The value is right, but stands where only text may.
			meant, was = ref.Meant, "a "+ref.Flag
		}
		if meant != nil {
			return Repair{
				Finding: f, Subject: result.Subject{App: f.App, Cluster: f.Cluster}, Uncovers: true,
				Part: &route.Part{App: app, Values: valueEdits(app.Release, path, meant)},
				Edit: retyped(path, was, meant, ref.RepeatsKey),
			}, true
		}
	}
	return Repair{}, false
}

// mistypedFields mends the fields of a pod's owner that one finding names.
func mistypedFields(ctx context.Context, files *workspace.Files, pod *check.Pod, f result.Finding) []Repair {
	var repairs []Repair
	// With no needed type, the fault is a repeated key.
	mend := func(field, needed string) {
		path, err := fieldpath.Parse(field)
		value, present := path.Get(pod.Owner.Object)
		if err != nil || !present || len(path) == 0 {
			return
		}
		meant := convert(value, needed, lineAt(files, pod.Owner.Locate(path)))
		if needed == "" {
			meant = inner(path, value)
		}
		if meant != nil {
			repairs = append(repairs, Repair{
				Finding: f, Subject: result.Subject{Object: pod.Owner.Ref(), App: pod.Result.App, Cluster: pod.Result.Cluster}, Uncovers: true,
				Part: replacing(ctx, pod.App, pod.Owner, path, meant),
				Edit: retyped(path, manifest.Describe(value), meant, needed == ""),
			})
		}
	}
	if field, repeats := strings.CutSuffix(f.Hint, " repeats its own key"); repeats {
		mend(field, "")
	} else if m := typeFault.FindStringSubmatch(f.Hint + f.Message); m != nil {
		mend(f.Path, m[1])
	}
	inWords := map[string]string{"array": aList, "object": aMap, "string": text, "integer": aWholeNumber, "boolean": aBoolean}
	for _, cause := range f.Causes {
		if m := schemaFault.FindStringSubmatch(cause); m != nil && inWords[m[2]] != "" {
			mend(m[1], inWords[m[2]])
		}
	}
	return repairs
}

// retyped describes a repair without quoting the value, which may be a secret.
func retyped(path fieldpath.Path, was string, meant any, repeats bool) result.Edit {
	edit := result.Edit{Field: path.String(), From: was, To: manifest.Describe(meant), Source: "what the value spells"}
	if repeats {
		edit.Source += ", without its repeated key"
	}
	return edit
}

// lineAt is one line of a file, or nothing.
func lineAt(files *workspace.Files, at result.Origin) string {
	if at.Line == 0 {
		return ""
	}
	data, err := files.Read(at.File)
	if err == nil {
		data, err = manifest.Text(data)
	}
	if lines := strings.Split(string(data), "\n"); err == nil && at.Line <= len(lines) {
		return lines[at.Line-1]
	}
	return ""
}

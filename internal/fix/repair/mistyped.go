package repair

import (
	"context"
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

// mistypedValue gives a chart value the type that its place needs.
func mistypedValue(files *workspace.Files, run *check.Run, f result.Finding) (Repair, bool) {
	path, err := fieldpath.Parse(f.Path)
	if err != nil || f.Severity != result.Error || len(f.Violations) == 0 {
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
		needed := result.Type(f.Violations[0].Bound)
		meant, was := convert(ref.Meant, needed, ""), result.TypeString.Words()
		switch value, _ := path.Get(effective); {
		case meant != nil:
		case dropped < 0:
			meant, was = convert(value, needed, lineAt(files, ref.Origin)), manifest.Describe(value)
		case ref.Flag != "" && needed != result.TypeArray && needed != result.TypeObject:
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
	for _, v := range f.Violations {
		path, err := fieldpath.Parse(v.Path)
		value, present := path.Get(pod.Owner.Object)
		if err != nil || !present || len(path) == 0 || v.Reason != result.WrongType && v.Reason != result.RepeatedKey {
			continue
		}
		meant := convert(value, result.Type(v.Bound), lineAt(files, pod.Owner.Locate(path)))
		if v.Reason == result.RepeatedKey {
			meant = inner(path, value)
		}
		if meant != nil {
			repairs = append(repairs, Repair{
				Finding: f, Subject: result.Subject{Object: pod.Owner.Ref(), App: pod.Result.App, Cluster: pod.Result.Cluster}, Uncovers: true,
				Part: replacing(ctx, pod.App, pod.Owner, path, meant),
				Edit: retyped(path, manifest.Describe(value), meant, v.Reason == result.RepeatedKey),
			})
		}
	}
	return repairs
}

// retyped describes a repair without quoting the value, which may be a secret.
func retyped(path fieldpath.Path, was string, meant any, repeats bool) result.Edit {
	edit := result.Edit{Field: path.String(), From: was, To: manifest.Describe(meant), Source: "the same value with the right type"}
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

package argocd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// valuesWriters lists the last values file, which other apps may read too, before
// the Application's own values.
func (c *chartSource) valuesWriters() []source.ValuesWriter {
	var writers []source.ValuesWriter
	add := func(d *source.Declared, file string) {
		writers = append(writers, func(files *workspace.Files, _ string, edits []yamledit.Edit) (*workspace.Files, string, error) {
			return c.setValues(files, d, file, edits)
		})
	}
	if c.lastFile != "" {
		add(c.Declared, c.lastFile)
	}
	for _, d := range c.Places() {
		add(d, "")
	}
	return writers
}

// setValues writes into the strongest values that the source has. A parameter
// that an edit replaces is updated if it can hold the value, and else removed.
func (c *chartSource) setValues(files *workspace.Files, d *source.Declared, file string, edits []yamledit.Edit) (*workspace.Files, string, error) {
	edits, err := source.Plain(edits)
	if err != nil {
		return nil, "", err
	}
	draft, err := d.Draft(files, c.at)
	if file != "" && source.Overridden(c.app.Release, edits) == nil && (err != nil || c.fileSuffices(edits)) {
		return source.EditFile(files, file, edits)
	}
	if err != nil {
		return nil, "", err
	}
	if edits, err = c.editParameters(draft, edits); err != nil {
		return nil, "", err
	}
	object, text := c.at.Key("valuesObject"), c.at.Key("values")
	switch {
	case len(edits) == 0:
	case draft.Get(object) != nil || c.ValuesObject != nil:
		err = c.editObject(draft, edits)
	case draft.Get(text) != nil:
		err = draft.ApplyWithin(text, edits)
	case slices.ContainsFunc(edits, holdsNull):
		var data []byte
		if data, err = yamledit.Apply(nil, yamledit.Locator{}, edits); err == nil {
			err = draft.Apply(yamledit.Edit{Path: text, Value: string(data)})
		}
	default:
		err = draft.Apply(source.Below(object, edits)...)
	}
	return draft.Files, draft.File(), err
}

// fileSuffices reports whether the last values file is where the edits belong:
// it is unless the Application's own values have a say in them.
func (c *chartSource) fileSuffices(edits []yamledit.Edit) bool {
	inline := c.ValuesObject
	if text, ok := c.Values.(string); ok && inline == nil {
		inline, _ = helm.ParseValues([]byte(text))
	}
	return !slices.ContainsFunc(edits, func(e yamledit.Edit) bool { return len(e.Path) == 0 || inline[e.Path[0].Key] != nil })
}

func holdsNull(e yamledit.Edit) bool { return !e.Delete && len(nulls(nil, e.Value)) > 0 }

// editParameters returns the edits that are left for the structured values.
func (c *chartSource) editParameters(draft *source.Draft, edits []yamledit.Edit) ([]yamledit.Edit, error) {
	var left []yamledit.Edit
	at := c.at.Key("parameters")
	for _, edit := range edits {
		parameters, _ := draft.Get(at).([]any)
		var changes []yamledit.Edit
		done, removed := false, 0
		for i, entry := range slices.Backward(parameters) {
			fields, _ := entry.(map[string]any)
			name, _ := fields["name"].(string)
			target := helm.Target(name)
			text, fits := parameterText(edit, fields["forceString"] == true)
			switch {
			case target == nil:
			case slices.Equal(target, edit.Path) && fits && !done:
				changes, done = append(changes, yamledit.Edit{Path: at.Index(i).Key("value"), Value: text, Comment: edit.Comment}), true
			case target.HasPrefix(edit.Path):
				changes, removed = append(changes, yamledit.Edit{Path: at.Index(i), Delete: true}), removed+1
			case edit.Path.HasPrefix(target):
				return nil, fmt.Errorf("parameter %s would override %s", name, edit.Path)
			}
		}
		if removed > 0 && removed == len(parameters) {
			changes = []yamledit.Edit{{Path: at, Delete: true}}
		}
		if err := draft.Apply(changes...); err != nil {
			return nil, err
		}
		if !done {
			left = append(left, edit)
		}
	}
	return left, nil
}

// parameterText spells an edit's value so that a parameter yields just that.
func parameterText(edit yamledit.Edit, forceString bool) (string, bool) {
	switch value := edit.Value.(type) {
	case nil:
		return "null", !edit.Delete && !forceString
	case bool:
		return strconv.FormatBool(value), !forceString
	case int64:
		return strconv.FormatInt(value, 10), !forceString
	case string:
		_, err := strconv.ParseInt(value, 10, 64)
		retyped := err == nil || slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value))
		return value, !strings.ContainsAny(value, "\\${\n") && (forceString || !retyped)
	}
	return "", false
}

// editObject writes into valuesObject, but each null as a parameter, since one
// in valuesObject never reaches the chart.
func (c *chartSource) editObject(draft *source.Draft, edits []yamledit.Edit) error {
	object, parameters := c.at.Key("valuesObject"), c.at.Key("parameters")
	for _, edit := range edits {
		var lost []fieldpath.Path
		if !edit.Delete {
			lost = nulls(nil, edit.Value)
		}
		for _, path := range lost {
			fields, _ := edit.Value.(map[string]any)
			if edit.Delete = len(path) == 0; !edit.Delete {
				edit.Value = path.Delete(fields)
			}
		}
		changes := source.Below(object, []yamledit.Edit{edit})
		existing, _ := draft.Get(parameters).([]any)
		next := len(existing)
		for _, path := range lost {
			// Within a list there is no default to remove.
			if name, ok := parameterName(edit.Path.Join(path)); ok {
				changes = append(changes, yamledit.Edit{Path: parameters.Index(next), Value: map[string]any{"name": name, "value": "null"}})
				next++
			}
		}
		if err := draft.Apply(changes...); err != nil {
			return err
		}
	}
	return nil
}

func parameterName(path fieldpath.Path) (string, bool) {
	var keys []string
	for _, step := range path {
		if step.Kind != fieldpath.ByKey || step.Key == "" {
			return "", false
		}
		keys = append(keys, strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`).Replace(step.Key))
	}
	return strings.Join(keys, "."), true
}

package argocd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/yamledit"
)

// valuesWriters lists the last values file, which other apps may read too, before
// the Application's own values in each of its places.
func (c *chartSource) valuesWriters() []source.Writer {
	var writers []source.Writer
	for i, place := range c.Places() {
		layers := append(slices.Clip(c.files), source.Layer{Name: c.Ref().String(), Values: source.Parsed(c.inline), Write: c.inlineWriter(place, false)})
		own := layers.Into(len(c.files))
		if file := c.files.LastWritable(); i == 0 && file >= 0 {
			for j, inFile := range layers.Into(file) {
				writers = append(writers, func(edits []yamledit.Edit) ([]source.Write, error) {
					if _, noText := own[j](edits); c.fileSuffices(edits) || noText != nil && source.Overridden(c.app.Release, edits) == nil {
						return inFile(edits)
					}
					return own[j](edits)
				})
			}
		}
		writers = append(writers, own...)
		// A template may write either field, and only once there are values.
		if place.IsTemplate() && c.ValuesObject == nil && c.Values == nil {
			writers = append(writers, c.inlineWriter(place, true))
		}
	}
	return writers
}

// inlineWriter writes into the Application's own values. A parameter that an edit
// replaces is updated if it can hold the value, and else removed.
func (c *chartSource) inlineWriter(place source.Place, asText bool) source.Writer {
	return func(edits []yamledit.Edit) ([]source.Write, error) {
		draft := place.Draft(c.at)
		edits, err := source.Plain(edits)
		if err == nil {
			edits, err = c.editParameters(draft, edits)
		}
		if err != nil {
			return nil, err
		}
		object, text := c.at.Key("valuesObject"), c.at.Key("values")
		switch {
		case draft.Get(object) != nil || c.ValuesObject != nil:
			c.editObject(draft, edits)
		case draft.Get(text) != nil || asText || slices.ContainsFunc(edits, holdsNull):
			draft.ApplyWithin(text, edits)
		default:
			draft.Apply(source.Below(object, edits)...)
		}
		return draft.Writes()
	}
}

// fileSuffices reports whether the last values file is where the edits belong:
// it is unless the Application's own values have a say in them.
func (c *chartSource) fileSuffices(edits []yamledit.Edit) bool {
	return source.Overridden(c.app.Release, edits) == nil &&
		!slices.ContainsFunc(edits, func(e yamledit.Edit) bool { return len(e.Path) == 0 || c.inline[e.Path[0].Key] != nil })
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
		draft.Apply(changes...)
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
func (c *chartSource) editObject(draft *source.Draft, edits []yamledit.Edit) {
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
		for _, path := range lost {
			// Within a list there is no default to remove.
			if name, ok := parameterName(edit.Path.Join(path)); ok {
				changes = append(changes, yamledit.Edit{Path: parameters.Index(source.End), Value: map[string]any{"name": name, "value": "null"}})
			}
		}
		draft.Apply(changes...)
	}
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

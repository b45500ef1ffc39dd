package advice

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting/names"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
)

// value is one of the user's that is named like a field of a pod.
type value struct {
	path    fieldpath.Path
	content any
	// repeated says that a value which is in use has the same content, so that
	// this one may only be there to hold a YAML anchor.
	repeated bool
}

func (v value) key() string { return v.path[len(v.path)-1].Key }

func unusedValues(ctx context.Context, app *source.App, pods []*check.Pod) (findings []result.Finding) {
	if app.Release == nil || app.Err != nil || len(app.Release.Dropped) > 0 {
		return nil
	}
	for _, v := range unusedIn(ctx, app.Release) {
		findings = append(findings, v.report(ctx, app, pods)...)
	}
	return findings
}

// unusedIn narrows the user's values down by tests of rising cost. The last is a
// render without the value.
func unusedIn(ctx context.Context, release *helm.Release) []value {
	all := podValues(release.Values)
	values := notInOutput(slices.Clone(all), release.Objects)
	if len(values) == 0 {
		return nil
	}
	effective, err := release.Effective()
	defaults, errDefaults := release.Defaults()
	if err != nil || errDefaults != nil {
		return nil
	}
	values = slices.DeleteFunc(values, func(v value) bool {
		byDefault, _ := v.path.Get(defaults)
		return reflect.DeepEqual(byDefault, v.content) || switchedOff(release, effective, v.path)
	})
	if len(values) == 0 {
		return nil
	}
	// What a template reads under another condition is no mistake.
	read := names.InTemplates(release.Chart, effective)
	values = slices.DeleteFunc(values, func(v value) bool {
		if slices.ContainsFunc(read, func(name names.Name) bool { return name.Path.HasPrefix(v.path) }) {
			return true
		}
		without, err := release.Probe(ctx, v.path.Delete(release.Values))
		return err != nil || !slices.EqualFunc(without, release.Objects, func(a, b *manifest.Object) bool { return reflect.DeepEqual(a.Object, b.Object) })
	})
	for i, v := range values {
		differs := func(other value) bool { return !reflect.DeepEqual(other.content, v.content) }
		values[i].repeated = len(slices.DeleteFunc(slices.Clone(all), differs)) > len(slices.DeleteFunc(slices.Clone(values), differs))
	}
	return values
}

// podValues lists the values for resources, placement and security contexts.
func podValues(root map[string]any) (values []value) {
	fieldpath.Walk(nil, root, func(at fieldpath.Path, content any) {
		if len(at) == 0 || len(values) > 0 && at.HasPrefix(values[len(values)-1].path) {
			return
		}
		// An element of a list cannot be left out alone, and globals are for many charts.
		if at[0].Key == "global" || slices.ContainsFunc(at, func(step fieldpath.Step) bool { return step.Kind != fieldpath.ByKey }) {
			return
		}
		if v := (value{path: slices.Clone(at), content: content}); len(v.fields()) > 0 {
			values = append(values, v)
		}
	})
	return values
}

// notInOutput keeps the values whose content the objects hold less often than
// the user gives it. It only saves renders, so a likeness is enough.
func notInOutput(values []value, objects []*manifest.Object) []value {
	if len(values) == 0 {
		return nil
	}
	text := func(content any) string { return fmt.Sprint(content) }
	lacking := map[string]int{}
	for _, v := range values {
		lacking[text(v.content)]++
	}
	var visit func(key string, node any)
	visit = func(key string, node any) {
		if slices.Contains(podFields, key) {
			lacking[text(node)]--
			return
		}
		switch node := node.(type) {
		case map[string]any:
			for key, child := range node {
				visit(key, child)
			}
		case []any:
			for _, child := range node {
				visit("", child)
			}
		}
	}
	for _, o := range objects {
		if o.GetKind() != "CustomResourceDefinition" {
			visit("", o.Object["spec"])
		}
	}
	return slices.DeleteFunc(values, func(v value) bool { return lacking[text(v.content)] <= 0 })
}

// switchedOff reports whether a value lies in a component or subchart that is not enabled.
func switchedOff(release *helm.Release, effective map[string]any, path fieldpath.Path) bool {
	for i := range len(path) + 1 {
		if enabled, _ := path[:i].Key("enabled").Get(effective); enabled == false {
			return true
		}
	}
	return release.LeavesOut(path)
}

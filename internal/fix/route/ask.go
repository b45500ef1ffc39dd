package route

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/setting"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/yamledit"
)

// ask is one write that is asked of a chart's values.
type ask struct {
	Write
	part *Part
	// spill marks one that is asked only because it shares the part's value.
	spill bool
}

func wantsOf(asks []ask) []setting.Want {
	wants := make([]setting.Want, len(asks))
	for i, a := range asks {
		wants[i] = setting.Want{Object: a.Object, Path: a.Path, Value: a.Value, Delete: a.Delete}
	}
	return wants
}

// widen also asks for what shares a value with an ask, where that is harmless:
// a Helm test, or what maySpread within the same object.
func (c *chart) widen(asks []ask, plan setting.Plan) []ask {
	wider := slices.Clone(asks)
	for i, a := range asks {
		if slices.ContainsFunc(plan.Shared[i], func(w setting.Want) bool {
			_, isTest := c.app.Hook(w.Object)
			return !isTest && (!Same(w.Object, a.Object) || !maySpread(a.Write, w))
		}) {
			continue
		}
		for _, w := range plan.Shared[i] {
			if !slices.ContainsFunc(wider, func(other ask) bool { return Same(w.Object, other.Object) && slices.Equal(w.Path, other.Path) }) {
				wider = append(wider, ask{Write{Object: w.Object, Edit: yamledit.Edit{Path: w.Path, Value: w.Value, Delete: w.Delete}}, a.part, true})
			}
		}
	}
	return wider
}

// noteFailures gives each part with an unmet ask its reason. It reports whether
// the plan holds edits for any such part.
func (c *chart) noteFailures(asks []ask, plan setting.Plan, ways map[*Part]Way) (partly bool) {
	failed := map[*Part]bool{}
	fail := func(p *Part, why, upstream string) {
		if !failed[p] {
			failed[p], ways[p] = true, Way{Passed: []string{why}, Upstream: upstream}
		}
	}
	for i, a := range asks {
		if refusal, ok := plan.Refused[i]; ok && len(refusal.Err.Required) > 0 {
			why, upstream := required(refusal.Err.Required[0])
			fail(a.part, why, upstream)
		} else if why, unmet := plan.Unmet[i]; unmet {
			fail(a.part, why, "")
		}
	}
	for _, edit := range plan.Edits {
		if why := c.overridden([]yamledit.Edit{{Path: edit.Path}}); why != "" {
			for _, i := range edit.For {
				fail(asks[i].part, why, "")
			}
		}
	}
	return slices.ContainsFunc(plan.Edits, func(edit setting.ValueEdit) bool {
		return slices.ContainsFunc(edit.For, func(i int) bool { return failed[asks[i].part] })
	})
}

func required(entry helm.Required) (why, upstream string) {
	key := entry.Value[len(entry.Value)-1].Key
	return fmt.Sprintf("%s: null fails the chart's schema, which lists %q in %s#%s", entry.Value, key, entry.File, entry.Pointer),
		fmt.Sprintf("remove %q from values.schema.json#%s", key, entry.Pointer)
}

// commented turns a plan into edits, with each ask's comment beside its value.
func commented(plan setting.Plan, asks []ask) []yamledit.Edit {
	var edits []yamledit.Edit
	for _, planned := range plan.Edits {
		edit := yamledit.Edit{Path: planned.Path, Value: planned.Value, Delete: planned.Delete}
		var within []yamledit.Edit
		for _, i := range planned.For {
			at, comment := plan.At[i], asks[i].Comment
			if comment == "" {
				continue
			}
			// Only a value that changes takes a comment, so one inside a restated
			// list is written after the list.
			holder := edit.Path.Set(nil, edit.Value)
			if value, inside := at.Get(holder); inside && len(at) > len(edit.Path) && at[len(at)-1].Kind == fieldpath.ByKey {
				edit.Value, _ = edit.Path.Get(at.Delete(holder))
				within = append(within, yamledit.Edit{Path: at, Value: value, Comment: comment})
			} else if !slices.ContainsFunc(within, func(e yamledit.Edit) bool { return slices.Equal(e.Path, at) }) {
				edit.Comment = comment
			}
		}
		edits = append(append(edits, edit), within...)
	}
	return edits
}

package settings

import (
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
)

// resolve lays the layers on each other. trial stands in for the content of some.
func (s *resources) resolve(trial map[*layer]any) any {
	var below any
	for _, l := range s.layers {
		content, tried := trial[l]
		if l.compute != nil {
			content = l.compute(below)
		} else if !tried && l.prepare == nil {
			content = l.content
		}
		// What has the wrong type goes into the pod as it is, to be refused there.
		if !wellShaped(content) {
			return content
		}
		below = l.over(below, content)
	}
	return below
}

// patched merges by key. A null is skipped, unless it is what removes a key, as in a merge patch.
func (l *layer) patched(lower, value any) any {
	if l.removedBy == nil || l.removal() != nil {
		return expr.Merge(lower, value)
	}
	own, isMap := value.(map[string]any)
	if !isMap {
		return value
	}
	merged := map[string]any{}
	if list, ok := lower.(map[string]any); ok {
		maps.Copy(merged, list)
	}
	maps.Copy(merged, own)
	return merged
}

func wellShaped(content any) bool {
	fields, ok := content.(map[string]any)
	for _, list := range format.ResourceLists {
		if _, isMap := fields[list].(map[string]any); fields[list] != nil && !isMap {
			return false
		}
	}
	return ok || content == nil
}

func (l *layer) over(below, content any) any {
	fields, _ := content.(map[string]any)
	if len(fields) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(amountsOf(fields))), l.voidedBy) {
		return below
	}
	out := map[string]any{}
	if lower, _ := below.(map[string]any); l.merge != format.ByBlock {
		maps.Copy(out, lower)
	}
	for name, value := range fields {
		if list, ok := value.(map[string]any); ok && len(l.unset) > 0 {
			list = maps.Clone(list)
			maps.DeleteFunc(list, func(_ string, amount any) bool { return l.ignores(amount) })
			value = list
		}
		if l.merge == format.ByKey {
			value = l.patched(out[name], value)
		}
		if list, ok := value.(map[string]any); ok && slices.Contains(format.ResourceLists, name) {
			list = maps.Clone(list)
			maps.DeleteFunc(list, func(_ string, amount any) bool { return amount == nil || l.removes(amount) })
			if value = list; len(list) == 0 {
				value = nil
			}
		}
		if out[name] = value; value == nil {
			delete(out, name)
		}
	}
	if len(out) == 0 {
		return nil
	}
	return out
}

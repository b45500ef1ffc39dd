package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// Write is one edit. Writes are applied in order, as by Path.Set and Path.Delete.
type Write struct {
	// Object is as in Location.
	Object *manifest.Object
	Path   fieldpath.Path
	Value  any
	Delete bool
	// Inner is set when Value is a text that holds a document, of which the write changes one part.
	Inner *Inner
}

// Writes gives the writes after which the producer gives a field exactly value,
// before admission defaults anything. value is the whole field, typed or as decoded
// JSON. The error tells the user why no setting can.
//
// A write may restate a whole list or text, so predict again between plans for
// one object, or combine texts with Inner.
func (s Settings) Writes(container string, field fieldpath.Path, value any) ([]Write, error) {
	data, err := json.Marshal(value)
	if err == nil {
		value, err = expr.Decode("json", string(data))
	}
	if err != nil {
		return nil, err
	}
	if container == "" || !slices.Equal(field, Resources) {
		return s.fieldWrites(container, field, value)
	}
	r := s.containers[container]
	settable := r.settable()
	if r == nil {
		return nil, fmt.Errorf("no setting is known for container %s", container)
	} else if len(settable) == 0 {
		return nil, errors.New(s.none(r.note).Note)
	}
	goal := amounts{}
	for key, amount := range amountsOf(value) {
		if q, err := quantity.Parse(amount); err == nil {
			goal[key] = q.String()
		}
	}
	var trial map[*layer]any
	var missed []string
	if err := s.from.Scope.Later(func() { trial, missed = r.search(goal) }); err != nil {
		return nil, err
	}
	if len(missed) > 0 {
		return nil, s.unreachable(container, goal, missed)
	}
	var writes []Write
	for _, l := range settable {
		if content, ok := trial[l]; ok {
			writes = append(writes, l.writes(content)...)
		}
	}
	return writes, nil
}

// search tries each layer alone, strongest first, and then more and more of
// them together. It returns the keys that even all of them miss.
func (s *resources) search(goal amounts) (trial map[*layer]any, missed []string) {
	for _, l := range s.settable() {
		trial = map[*layer]any{}
		if trial[l] = s.attempt(l, trial, goal); len(goal.differences(s.resolve(trial))) == 0 {
			return trial, nil
		}
	}
	trial = map[*layer]any{}
	for _, l := range s.settable() {
		trial[l] = s.attempt(l, trial, goal)
		if missed = goal.differences(s.resolve(trial)); len(missed) == 0 {
			break
		}
	}
	return trial, missed
}

// attempt is the content with which one layer comes nearest to the goal.
func (s *resources) attempt(l *layer, trial map[*layer]any, goal amounts) any {
	content, _ := l.content.(map[string]any)
	if !wellShaped(l.content) {
		content = nil
	}
	own := amountsOf(content)
	lower := amountsOf((&resources{layers: s.layers[:slices.Index(s.layers, l)]}).resolve(trial))
	trial[l] = content
	changed := goal.differences(s.resolve(trial))
	for _, key := range keysOf(goal, own, lower) {
		list, name, _ := strings.Cut(key, ".")
		at := fieldpath.Keys(list, name)
		// A layer that replaces more than one key must restate the others.
		affected := l.voidedBy(own[key]) || slices.ContainsFunc(changed, func(other string) bool {
			return other == key || l.merge == format.ByBlock || (l.merge == format.ByList && strings.HasPrefix(other, list+"."))
		})
		switch {
		case !affected || !l.holds(at) || same(own[key], goal[key]) && goal[key] != nil:
		case goal[key] != nil:
			content = at.Set(content, goal[key])
		case lower[key] != nil && l.merge == format.ByKey && l.removedBy != nil:
			content = at.Set(content, l.removal())
		default:
			content = l.without(content, at, lower[key] != nil)
		}
	}
	if len(content) == 0 {
		return nil
	}
	return content
}

// without drops a key. A list that falls empty stays only to hide a lower one.
func (l *layer) without(content map[string]any, at fieldpath.Path, hides bool) map[string]any {
	content = at.Delete(content)
	if rest, _ := content[at[0].Key].(map[string]any); len(rest) > 0 {
		return content
	}
	if hides && l.holds(at[:1]) && (l.merge == format.ByList || (l.merge == format.ByBlock && len(amountsOf(content)) == 0)) {
		return at[:1].Set(content, map[string]any{})
	}
	return at[:1].Delete(content)
}

func (l *layer) holds(at fieldpath.Path) bool {
	return slices.ContainsFunc(l.stored, func(s storedField) bool { return at.HasPrefix(s.part) })
}

func (l *layer) writes(content any) []Write {
	writes, root := slices.Clone(l.prepare), l.root
	for _, s := range l.stored {
		value, _ := s.part.Get(content)
		if old, _ := s.part.Get(l.content); len(s.part) > 0 && reflect.DeepEqual(old, value) {
			continue
		}
		if _, exists := s.path.Get(l.root); s.prefix != "" && !exists {
			// A new flag goes after those that this plan has added or removed.
			args, _ := s.path[:len(s.path)-1].Get(root)
			list, _ := args.([]any)
			s.path = s.path[:len(s.path)-1].Index(len(list))
		}
		for _, w := range s.writes(root, value) {
			if w.Object = l.object; !w.Delete {
				root = w.Path.Set(root, w.Value)
			}
			writes = append(writes, w)
		}
	}
	for _, w := range l.requires {
		if _, ok := w.Path.Get(root); !ok && len(writes) > 0 {
			writes = append(writes, w)
		}
	}
	// Deletions go last, and later list elements first, so that no position moves.
	slices.SortStableFunc(writes, func(a, b Write) int { return deletionRank(a) - deletionRank(b) })
	return writes
}

func deletionRank(w Write) int {
	if !w.Delete {
		return 0
	}
	return 1<<30 - w.Path[len(w.Path)-1].Index
}

func (s Settings) unreachable(container string, goal amounts, missed []string) error {
	for i, key := range missed {
		if missed[i] = "remove " + key; goal[key] != nil {
			missed[i] = fmt.Sprintf("set %s to %s", key, goal[key])
		}
	}
	return fmt.Errorf("no setting of %s can %s for container %s", s.from.Title, strings.Join(missed, " or "), container)
}

// amounts are resources under keys such as limits.cpu.
type amounts map[string]any

func amountsOf(resources any) amounts {
	out := amounts{}
	fields, _ := resources.(map[string]any)
	for _, list := range format.ResourceLists {
		values, _ := fields[list].(map[string]any)
		for name, value := range values {
			out[list+"."+name] = value
		}
	}
	return out
}

func (a amounts) differences(resources any) []string {
	have := amountsOf(resources)
	return slices.DeleteFunc(keysOf(a, have), func(key string) bool {
		_, held := have[key]
		return held && same(a[key], have[key])
	})
}

func same(a, b any) bool {
	x, errX := quantity.Parse(a)
	y, errY := quantity.Parse(b)
	return errX == nil && errY == nil && x.Cmp(y) == 0
}

// keysOf lists the keys of several maps, sorted and once each.
func keysOf(all ...map[string]any) []string {
	var keys []string
	for _, m := range all {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

package explain

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// entry is one request or limit.
type entry struct {
	quantity.Key
	amount resource.Quantity
}

func (e *explainer) resourceSources(ctx context.Context, pod *check.Pod, c result.Container) []result.Source {
	var sources []result.Source
	control := e.controlOf(pod, c.Name, settings.Resources)
	amounts := map[quantity.Key]resource.Quantity{}
	for name, amount := range c.Resources.Requests {
		amounts[quantity.Request(name)] = amount
	}
	for name, amount := range c.Resources.Limits {
		amounts[quantity.Limit(name)] = amount
	}
	for _, key := range quantity.Keys(amounts) {
		s := e.resourceSource(ctx, pod, c, control, entry{key, amounts[key]})
		s.Field = key.String()
		sources = append(sources, s)
	}
	return sources
}

func (e *explainer) resourceSource(ctx context.Context, pod *check.Pod, c result.Container, control control, key entry) result.Source {
	if by := changers(pod, c.Path().Join(key.Path())); len(by) > 0 {
		return result.Source{From: result.FromAdmission, By: by[len(by)-1]}
	}
	for _, at := range control.places {
		if control.known == nil {
			at.path = at.path.Key(key.List, string(key.Resource))
			if at.value() != nil {
				return e.sourceAt(ctx, at)
			}
		} else if path, ok := key.find(at.path, at.value()); ok {
			return e.sourceAt(ctx, objectField{at.app, at.object, path})
		}
	}
	limit, isLimited := c.Resources.Limits[key.Resource]
	_, hasDefault := pod.Settings(c.Name).Defaults(c.Name).Requests[key.Resource]
	switch {
	case key.List == quantity.Requests && isLimited && limit.Equal(key.amount) && !hasDefault:
		return result.Source{From: result.FromServer, By: "a copy of the limit"}
	case pod.Admitted.AddedBy[c.Name] != "":
		return result.Source{From: result.FromProducer, By: pod.Admitted.AddedBy[c.Name]}
	}
	return result.Source{From: result.FromProducer, By: pod.Result.MadeBy}
}

// find looks in a producer's setting for the scalar that gives the entry. The
// setting may be a map, a flag, or JSON in a string, so the scalar is known by
// its amount and by the words that lead to it.
func (key entry) find(at fieldpath.Path, value any) (fieldpath.Path, bool) {
	if fields, isMap := value.(map[string]any); isMap {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if path, ok := key.find(at.Key(name), fields[name]); ok {
				return path, true
			}
		}
		return nil, false
	}
	words := at[max(0, len(at)-2):].String()
	if text, isText := value.(string); isText {
		var inner map[string]any
		if json.Unmarshal([]byte(text), &inner) == nil {
			_, ok := key.find(at, inner)
			return at, ok
		}
		if flag, amount, ok := strings.Cut(text, "="); ok {
			words, value = flag, amount
		}
	}
	words = strings.ToLower(words)
	amount, err := quantity.Parse(value)
	return at, err == nil && amount.Equal(key.amount) && strings.Contains(words, strings.Replace(string(key.Resource), "memory", "mem", 1)) &&
		strings.Contains(words, "lim") == (key.List == quantity.Limits)
}

package learn

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// maxTests is how many rival conditions are worth writing down.
const maxTests = 4

// test is a condition on one field, which holds in exactly the examples that have something.
type test struct {
	at   fieldpath.Path
	when string
	// named says that the field is named after the thing.
	named, isSwitch bool
}

// tests lists the likeliest conditions for a pod or container that only some examples have.
func (s sample) tests(has func(*example) bool) (found []test) {
	for _, at := range s.paths {
		// A size or a security context, or a part of one, is not what calls for a container.
		if len(at) < 2 || slices.ContainsFunc(at, func(step fieldpath.Step) bool {
			on := bearingAt(fieldpath.Path{step})
			return isElement(step) || on != "" && on != format.OnContainers
		}) {
			continue
		}
		t := test{at: at, named: likeness(ownWords(at), s.name) > 0}
		agrees := func(holds func(value any) bool, want bool) bool {
			return !slices.ContainsFunc(s.examples, func(e *example) bool {
				value, _ := at.Get(e.given)
				return holds(value) != (has(e) == want)
			})
		}
		if t.isSwitch = !slices.ContainsFunc(s.examples, func(e *example) bool { return e.read(at) != nil && !isBoolean(e.read(at)) }) && s.timesSet(at) > 0; !t.isSwitch {
			isSet := func(value any) bool { return value != nil }
			if t.when = expression(at) + ".hasValue()"; t.named && agrees(isSet, true) && (at[1].Key != "metadata" || format.Asks(at[len(at)-1].Key)) {
				found = append(found, t)
			}
			continue
		}
		for _, state := range []string{"true", "false"} {
			is := func(value any) bool { return quantity.Text(value) == state }
			for _, operator := range []string{"==", "!="} {
				if t.when = "string(" + expression(at) + ".orValue('')) " + operator + " " + quote(state); agrees(is, operator == "==") {
					found = append(found, t)
				}
			}
		}
	}
	// A switch with the thing's name is the answer. Otherwise any switch may be, or the outermost section with that name.
	sure := func(t test) bool {
		key := ownWords(t.at[len(t.at)-1:])
		return t.named && t.isSwitch && (likeness(key, s.name) > 0 || format.Asks(key))
	}
	if slices.ContainsFunc(found, sure) {
		found = slices.DeleteFunc(found, func(t test) bool { return !sure(t) })
	}
	found = slices.DeleteFunc(slices.Clone(found), func(t test) bool {
		return !t.isSwitch && slices.ContainsFunc(found, func(outer test) bool { return len(outer.at) < len(t.at) && t.at.HasPrefix(outer.at) })
	})
	if len(found) > maxTests {
		return nil
	}
	return found
}

func isBoolean(value any) bool {
	return slices.Contains([]string{"true", "false"}, quantity.Text(value))
}

// ownWords is a path without the domain, which all labels and annotations of a program share.
func ownWords(at fieldpath.Path) string {
	if _, name, found := strings.Cut(at[len(at)-1].Key, "/"); found {
		return name
	}
	return at.String()
}

// condition writes when something is there. Where the examples allow rival conditions, it is
// taken to be there if any holds, and unsure says when they disagree. Without any, both are empty.
func (st *steps) condition(s sample, has func(*example) bool) (when, unsure string) {
	var all []string
	for _, t := range s.tests(has) {
		st.use(t.at)
		all = append(all, t.when)
	}
	if len(all) < 2 {
		return strings.Join(all, ""), ""
	}
	name := st.define("signs", "${["+strings.Join(all, ",\n")+"]}")
	return "true in " + name, "true in " + name + " && false in " + name
}

package names

import (
	"slices"
	"strconv"
	"strings"
)

// call is what a template function may return. One that is not listed may
// return any of its arguments, as default, merge and quote do.
func (r *reader) call(function string, args []term) term {
	if len(args) == 0 {
		return term{}
	}
	var out term
	switch strings.ToLower(strings.TrimPrefix(function, "must")) {
	case "include":
		for _, name := range args[0].texts {
			out = out.or(r.include(name, args[len(args)-1]))
		}
	case "dict":
		out.fields = map[string]term{}
		for i := 0; i+1 < len(args); i += 2 {
			for _, key := range args[i].texts {
				out.fields[key] = args[i+1]
				r.note(args[i+1], key, Unwritten)
			}
		}
	case "list", "tuple":
		out.fields = map[string]term{}
		for i, arg := range args {
			out.fields[strconv.Itoa(i)] = arg
		}
	case "set":
		if len(args) == 3 {
			if out = args[0].or(r.call("dict", args[1:])); len(args[1].texts) == 0 {
				out = out.or(term{fields: map[string]term{anyKey: args[2]}})
			}
		}
	case "append", "push", "prepend":
		out = args[0].or(term{fields: map[string]term{anyKey: args[len(args)-1]}})
	case "index", "get":
		out = args[0].index(args[1:])
	case "haskey":
		r.note(args[0].index(args[1:]), "", Unwritten)
	case "dig":
		out = args[len(args)-1].index(args[:max(0, len(args)-2)])
	case "pluck":
		for _, arg := range args[1:] {
			out = out.or(arg.index(args[:1]))
		}
	case "first", "last":
		out = args[0].elements()
	case "tpl":
		out = args[0].as(Text)
	case "indent", "nindent", "fromyaml", "fromyamlarray":
		out = args[len(args)-1].as(Text)
	case "toyaml", "toyamlpretty", "tojson", "torawjson", "toprettyjson":
		out = args[0].as(Structured)
	default:
		for _, arg := range args {
			out = out.or(arg)
		}
	}
	return out
}

// changesFirst reports whether a function writes into its first argument.
func changesFirst(function string) bool {
	return slices.Contains([]string{"set", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"}, function)
}

func (t term) as(form Form) term {
	if !t.isOutput || form == Structured {
		t.form = max(t.form, form)
	}
	return t
}

func (t term) index(keys []term) term {
	for _, key := range keys {
		var next term
		for _, text := range key.texts {
			next = next.or(t.field(text))
		}
		if len(key.texts) == 0 {
			next = t.elements()
		}
		t = next
	}
	return t
}

package flux

import (
	"cmp"
	"fmt"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/secret"
)

type valuesReference struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	ValuesKey  string `json:"valuesKey"`
	TargetPath string `json:"targetPath"`
	Optional   bool   `json:"optional"`
	Literal    bool   `json:"literal"`
}

// addValues merges valuesFrom in order, then the inline values.
func (h *release) addValues() error {
	for i, from := range h.spec.ValuesFrom {
		entry := fieldpath.Keys("spec", "valuesFrom").Index(i)
		if err := h.addReferenced(from, entry); err != nil {
			return source.At(entry, err)
		}
	}
	inline, err := helm.Floats(h.spec.Values)
	h.values.Merge(inline, helm.ValueSource{Locate: func(path fieldpath.Path) result.Origin {
		return h.Locate(fieldpath.Keys("spec", "values").Join(path))
	}})
	return err
}

func (h *release) addReferenced(from valuesReference, entry fieldpath.Path) error {
	ref := reference{from.Kind, from.Name, h.GetNamespace()}
	found, key := h.find(h.Declared, ref), cmp.Or(from.ValuesKey, "values.yaml")
	data, readable := source.Data(found)
	text, hasKey := data[key]
	switch {
	case found == nil && from.Optional:
		h.app.Assumptions = append(h.app.Assumptions, assumedAbsent(ref))
		return nil
	case !readable:
		h.unknown = true
		h.app.Fail(h.Declared, source.At(entry, source.Undecided("it takes values from %s, which is encrypted or not among the inputs", ref)))
		return nil
	case !hasKey && from.Optional:
		return nil
	case !hasKey:
		return fmt.Errorf("%s has no key %q", ref, key)
	case from.TargetPath != "":
		h.noteSecrets(from, strings.Trim(text, "'\"\n"))
		if h.assign(from, text, h.Locate(entry)) != nil {
			// Helm's words would quote the value, which may be a secret.
			return fmt.Errorf("key %q of %s cannot be set at %s; a value with commas needs literal: true", key, ref, from.TargetPath)
		}
		return nil
	}
	values, err := helm.ParseValues([]byte(text))
	if err != nil {
		return fmt.Errorf("read key %q of %s: %w", key, ref, err)
	}
	h.noteSecrets(from, values)
	h.layers = append(h.layers, h.referencedLayer(ref, key, text, values))
	held := &source.Declared{Object: found, Texts: []source.Text{{Object: found}}}
	h.values.Merge(values, helm.ValueSource{Locate: func(path fieldpath.Path) result.Origin {
		return held.LocateWithin(fieldpath.Keys("data", key), path)
	}})
	return nil
}

// assign sets a targetPath. Flux merges the inline values before it and once more
// after it, so it beats them only where it writes into a list or map that is
// theirs alone, and so changes them too.
func (h *release) assign(from valuesReference, text string, origin result.Origin) error {
	parse := strvals.ParseInto
	switch {
	case from.Literal:
		parse, text = strvals.ParseIntoString, strings.NewReplacer(`\`, `\\`, ",", `\,`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(text)
	case len(text) > 0 && strings.ContainsRune(`'"`, rune(text[0])) && text[len(text)-1] == text[0]:
		parse, text = strvals.ParseIntoString, strings.Trim(text, `'"`)
	}
	assignment, target := from.TargetPath+"="+text, helm.Target(from.TargetPath)
	if h.writesIntoInline(target) {
		var inline helm.Values
		inline.Merge(h.spec.Values, helm.ValueSource{})
		if err := inline.Set(parse, assignment, helm.ValueSource{}); err != nil {
			return err
		}
		h.spec.Values = inline.Merged()
	}
	return h.values.Set(parse, assignment, helm.At("targetPath", origin))
}

func (h *release) writesIntoInline(target fieldpath.Path) bool {
	for depth := 1; depth < len(target); depth++ {
		inline, _ := target[:depth].Get(h.spec.Values)
		earlier, _ := target[:depth].Get(h.values.Merged())
		_, inlineIsMap := inline.(map[string]any)
		if _, earlierIsMap := earlier.(map[string]any); !inlineIsMap || !earlierIsMap {
			return inline != nil
		}
	}
	return false
}

func (h *release) noteSecrets(from valuesReference, value any) {
	if from.Kind == "Secret" {
		h.app.Secrets = append(h.app.Secrets, secret.Texts(value)...)
	}
}

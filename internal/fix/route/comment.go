package route

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fix/search"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/quantity"
)

// comment labels a write that holds a number which nothing backs.
func (p *Part) comment(w settings.Write) string {
	if p.Container == nil || w.Delete {
		return ""
	}
	comment := ""
	// A setting of another shape is known only by the number that it holds.
	words := strings.FieldsFunc(quantity.Text(w.Value), func(r rune) bool { return strings.ContainsRune("\"=:,{} \n", r) })
	for _, key := range size.Keys(p.Container.Amounts) {
		a := p.Container.Amounts[key]
		if slices.Equal(w.Path[max(len(w.Path)-2, 0):], key.Path()[1:]) {
			return remark(key, a)
		}
		if comment == "" && slices.Contains(words, size.Spell(a.Value)) {
			comment = remark(key, a)
		}
	}
	return comment
}

func remark(key size.Key, a search.Amount) string {
	switch {
	case a.Guess:
		return "podtailor: a guess, not measured"
	case Unsafe(key, a):
		return "podtailor: a copy of the request, not measured"
	}
	return ""
}

// Unsafe reports whether an amount is a memory limit that nothing backs.
func Unsafe(key size.Key, a search.Amount) bool {
	return key == size.Limit(corev1.ResourceMemory) && !a.Remove && (a.Guess || a.Copy)
}

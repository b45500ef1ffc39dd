package settings

import (
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// Dropped gives the defaults that a container lacks because a setting replaces
// more than the keys that it names. Those that the user removes are left out.
func (s Settings) Dropped(container string) map[quantity.Key]string {
	r := s.containers[container]
	dropped := map[quantity.Key]string{}
	if r == nil {
		return dropped
	}
	// What cannot be evaluated has been reported, and drops nothing.
	_ = s.from.Scope.Later(func() {
		final := amountsOf(r.resolve(nil))
		for i, l := range r.layers {
			if len(l.stored) == 0 || l.merge == format.ByKey {
				continue
			}
			named := amountsOf(l.content)
			below, above := (&resources{layers: r.layers[:i]}).resolve(nil), amountsOf((&resources{layers: r.layers[:i+1]}).resolve(nil))
			for name, amount := range amountsOf(below) {
				if key, ok := quantity.ParseKey(name); ok && named[name] == nil && above[name] == nil && final[name] == nil && isQuantity(amount) {
					dropped[key] = quantity.Text(amount)
				}
			}
		}
	})
	return dropped
}

// PathOf gives the strongest setting of one request or limit, or nil. A setting
// that is in use comes first.
func (s Settings) PathOf(container string, key quantity.Key) (path fieldpath.Path) {
	at := key.Path()[1:]
	for _, l := range s.containers[container].settable() {
		for _, field := range l.stored {
			if at.HasPrefix(field.part) && (path == nil || l.content != nil) {
				path = field.path
			}
		}
		if path != nil && l.content != nil {
			break
		}
	}
	return path
}

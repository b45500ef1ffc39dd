package check

import (
	"reflect"
	"slices"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
)

// A field that the cache drops in silence would make a second run differ from the first.
func TestTheCacheHoldsEveryField(t *testing.T) {
	var dropped []string
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(of reflect.Type) {
		if seen[of] || reflect.PointerTo(of).Implements(reflect.TypeFor[cbor.Marshaler]()) {
			return
		}
		switch seen[of] = true; of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			visit(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				// A cbor tag of "-" leaves a field out on purpose.
				switch tag := field.Tag.Get("cbor"); {
				case tag == "-":
				case !field.IsExported() || tag == "" && field.Tag.Get("json") == "-" || field.Type.Kind() == reflect.Func:
					dropped = append(dropped, of.String()+"."+field.Name)
				default:
					visit(field.Type)
				}
			}
		}
	}
	for _, kept := range []any{keptPart{}, questionLog{}, source.KeptApp{}, rules.Facts{}} {
		visit(reflect.TypeOf(kept))
	}
	slices.Sort(dropped)
	if diff := cmp.Diff([]string{"source.App.completed", "source.App.remainder"}, dropped); diff != "" {
		t.Errorf("fields that need a cbor tag (-want +got):\n%s", diff)
	}
}

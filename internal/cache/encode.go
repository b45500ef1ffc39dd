package cache

import (
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

// Values are stored as CBOR, which, unlike gob, tells nil from empty and zero. It
// goes by JSON's field tags, so a field that JSON leaves out needs a cbor tag.
var (
	encoder, _ = cbor.EncOptions{}.EncMode()
	// sorted gives equal values the same bytes.
	sorted, _  = cbor.EncOptions{Sort: cbor.SortBytewiseLexical}.EncMode()
	decoder, _ = cbor.DecOptions{
		DefaultMapType: reflect.TypeFor[map[string]any](), IntDec: cbor.IntDecConvertSignedOrFail, UTF8: cbor.UTF8DecodeInvalid,
		MaxNestedLevels: 1 << 12, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
	}.DecMode()
)

// Lazy is a part of an entry that is decoded only if it is needed. Those from one
// entry are equal.
type Lazy[T any] []byte

// NewLazy encodes a value that a Store could hold.
func NewLazy[T any](value T) (Lazy[T], error) { return encoder.Marshal(value) }

// Get decodes the value.
func (l Lazy[T]) Get() (value T) {
	_ = decoder.Unmarshal(l, &value) // The entry's seal vouches for it.
	return value
}

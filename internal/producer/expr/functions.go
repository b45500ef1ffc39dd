package expr

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
)

// functions are what podtailor adds to CEL. docs/writing-producers.md lists them.
func functions(find Finder) []cel.EnvOption {
	text, dyn, optional := cel.StringType, cel.DynType, cel.OptionalType(cel.DynType)
	return []cel.EnvOption{
		cel.Function("atLeast", cel.MemberOverload("atLeast", []*cel.Type{text, text}, cel.BoolType, binding(atLeast))),
		function("merge", dyn, func(a []any) (any, error) { return Merge(a[0], a[1]), nil }, dyn, dyn),
		function("pick", dyn, filter(true), dyn, cel.ListType(dyn)),
		function("omit", dyn, filter(false), dyn, cel.ListType(dyn)),
		function("fromJSON", optional, decoder("json"), text),
		function("fromYAML", optional, decoder("yaml"), text),
		function("isQuantity", cel.BoolType, func(a []any) (any, error) {
			_, err := quantity.Parse(a[0])
			return err == nil, nil
		}, dyn),
		function("selects", cel.BoolType, selects, dyn, dyn),
		function("milli", cel.IntType, milli, dyn),
		function("quantity", text, spell(resource.DecimalSI), cel.IntType),
		function("binaryQuantity", text, spell(resource.BinarySI), cel.IntType),
		function("objects", cel.ListType(dyn), func(a []any) (any, error) {
			return find(quantity.Text(a[0]), quantity.Text(a[1]), quantity.Text(a[2]), ""), nil
		}, text, text, text),
		function("lookup", optional, func(a []any) (any, error) {
			if found := find(quantity.Text(a[0]), quantity.Text(a[1]), quantity.Text(a[2]), quantity.Text(a[3])); len(found) > 0 && a[3] != "" {
				return some(found[0]), nil
			}
			return types.OptionalNone, nil
		}, text, text, text, text),
	}
}

// body is a function over decoded JSON.
type body func(args []any) (any, error)

func function(name string, gives *cel.Type, do body, takes ...*cel.Type) cel.EnvOption {
	return cel.Function(name, cel.Overload(name, takes, gives, binding(do)))
}

func binding(do body) cel.OverloadOpt {
	return cel.FunctionBinding(func(values ...ref.Val) ref.Val {
		args, left := make([]any, len(values)), Budget
		for i, value := range values {
			var err error
			if args[i], err = plain(value, &left); err != nil {
				return types.WrapErr(err)
			}
		}
		out, err := do(args)
		if err != nil {
			return types.WrapErr(err)
		}
		return types.DefaultTypeAdapter.NativeToValue(out)
	})
}

func some(value any) ref.Val { return types.OptionalOf(types.DefaultTypeAdapter.NativeToValue(value)) }

func atLeast(args []any) (any, error) {
	have, err := version.ParseGeneric(quantity.Text(args[0]))
	if err != nil {
		return nil, err
	}
	need, err := version.ParseGeneric(quantity.Text(args[1]))
	return err == nil && have.AtLeast(need), err
}

func filter(keep bool) body {
	return func(args []any) (any, error) {
		fields, ok := args[0].(map[string]any)
		if !ok && args[0] != nil {
			return nil, fmt.Errorf("found %s where a map is needed", manifest.Describe(args[0]))
		}
		keys, _ := args[1].([]any)
		maps.DeleteFunc(fields, func(key string, _ any) bool { return slices.Contains(keys, any(key)) != keep })
		return fields, nil
	}
}

// Decode reads a text in the encoding json or yaml.
func Decode(encoding, text string) (value any, err error) {
	data := []byte(text)
	if encoding == "yaml" {
		if data, err = yaml.YAMLToJSON(data); err != nil {
			return nil, err
		}
	}
	err = kjson.UnmarshalCaseSensitivePreserveInts(data, &value)
	return value, err
}

func decoder(encoding string) body {
	return func(args []any) (any, error) {
		if value, err := Decode(encoding, quantity.Text(args[0])); err == nil && value != nil {
			return some(WithoutNulls(value)), nil
		}
		return types.OptionalNone, nil
	}
}

func selects(args []any) (any, error) {
	var given struct {
		Selector metav1.LabelSelector `json:"selector"`
		Labels   labels.Set           `json:"labels"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(map[string]any{"selector": args[0], "labels": args[1]}, &given); err != nil {
		return nil, err
	}
	selector, err := metav1.LabelSelectorAsSelector(&given.Selector)
	return err == nil && selector.Matches(given.Labels), err
}

func milli(args []any) (any, error) {
	q, err := quantity.Parse(args[0])
	if err == nil && math.Abs(q.AsApproximateFloat64()) > math.MaxInt64/1001 {
		err = errors.New("the quantity is too large to count in thousandths")
	}
	return q.MilliValue(), err
}

func spell(format resource.Format) body {
	return func(args []any) (any, error) {
		thousandths, _ := args[0].(int64)
		return resource.NewMilliQuantity(thousandths, format).String(), nil
	}
}

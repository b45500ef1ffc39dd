package limit

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

var sprigFunctions = sync.OnceValue(sprig.TxtFuncMap)

// functions are the usual ones with which a template can allocate without bound, each
// behind a check of what the call would make.
func (r *run) functions() template.FuncMap {
	functions := r.encoders()
	functions[stepFunction] = r.step
	functions[textFunction] = func(text string) string { return r.step() + Guard(text) }
	functions[showFunction] = func(v reflect.Value) (reflect.Value, error) { return v, r.weigh([]reflect.Value{v}) }
	for name, builtIn := range (template.FuncMap{
		"print": fmt.Sprint, "println": fmt.Sprintln, "printf": fmt.Sprintf,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	}) {
		functions[name] = checked(builtIn, r.weigh)
	}
	type args = []reflect.Value
	number := func(v reflect.Value) float64 { return float64(v.Int()) }
	bound := func(check func(args) error, names ...string) {
		for _, name := range names {
			functions[name] = checked(sprigFunctions()[name], check)
		}
	}
	bound(func(a args) error { return r.fits(number(a[0]) * float64(a[1].Len())) }, "repeat")
	bound(func(a args) error { return r.fits(number(a[0]) * 64) }, "randAlpha", "randAlphaNum", "randAscii", "randNumeric", "randBytes")
	bound(func(a args) error {
		return r.fits(number(a[0])*float64(strings.Count(a[1].String(), "\n")+1) + float64(a[1].Len()))
	}, "indent", "nindent")
	bound(func(a args) error {
		return r.fits(float64(strings.Count(a[2].String(), a[0].String()))*float64(a[1].Len()) + float64(a[2].Len()))
	}, "replace")
	bound(r.weigh, "cat", "quote", "squote", "toString", "toStrings", "sortAlpha", "b64enc", "b32enc", "regexQuoteMeta",
		"toPrettyJson", "mustToPrettyJson", "toRawJson", "mustToRawJson", "deepCopy", "mustDeepCopy")
	// These write out what is no number, for an error that they then drop.
	bound(r.weigh, "int", "int64", "float64", "toDecimal", "add", "add1", "sub", "mul", "div", "mod", "max", "min", "biggest",
		"addf", "add1f", "subf", "mulf", "divf", "maxf", "minf", "ceil", "floor", "round")
	bound(r.weighMerge, "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite")
	bound(r.weighKeys, "dict")
	bound(func(a args) error {
		if list := a[1].Elem(); list.Kind() == reflect.Slice && r.fits(float64(a[0].Len())*float64(list.Len())) != nil {
			return r.err()
		}
		return r.weigh(a)
	}, "join")
	bound(func(a args) error { return r.fits(totalLength(a[0]) * 16) }, "concat")
	bound(func(a args) error { return r.spend(math.Abs(number(a[0]))) }, "until")
	bound(func(a args) error {
		return r.spend(math.Abs(number(a[1])-number(a[0])) / max(1, math.Abs(number(a[2]))))
	}, "untilStep")
	bound(func(a args) error {
		bounds, _ := a[0].Interface().([]int)
		return r.spend(sequenceLength(bounds))
	}, "seq")
	return functions
}

// checked wraps a template function. The template package turns a panic in a
// function into that call's error.
func checked(function any, check func([]reflect.Value) error) any {
	f := reflect.ValueOf(function)
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
		if err := check(args); err != nil {
			panic(err)
		}
		if f.Type().IsVariadic() {
			return f.CallSlice(args)
		}
		return f.Call(args)
	}).Interface()
}

func totalLength(list reflect.Value) float64 {
	total := 0
	for i := range list.Len() {
		if v := list.Index(i).Elem(); v.Kind() == reflect.String || v.Kind() == reflect.Slice {
			total += v.Len()
		}
	}
	return float64(total)
}

// sequenceLength takes seq's arguments: END, START END, or START STEP END.
func sequenceLength(bounds []int) float64 {
	switch len(bounds) {
	case 1:
		return math.Abs(float64(bounds[0]))
	case 2:
		return math.Abs(float64(bounds[1]) - float64(bounds[0]))
	case 3:
		return math.Abs(float64(bounds[2])-float64(bounds[0])) / max(1, math.Abs(float64(bounds[1])))
	}
	return 0
}

func (r *run) spend(steps float64) error {
	if steps > float64(MaxSteps-r.steps) {
		return r.stop(errSteps)
	}
	r.steps += int(steps)
	return r.err()
}

func (r *run) fits(size float64) error {
	if size > MaxOutput {
		return r.stop(ErrOutput)
	}
	return r.err()
}

// step ends the goroutine of a render that must stop. An error would be wrapped
// anew by each of thousands of nested calls.
func (r *run) step() string {
	// Counting frames takes as long as there are frames.
	if r.calls++; r.calls%128 == 0 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		_ = r.stop(errRecursion)
	}
	if r.spend(1) != nil {
		runtime.Goexit()
	}
	return ""
}
